import { fmt } from "./money.js";

export function priceLabel(product) {
  return `${product.name}: ${fmt(product.price)}`;
}
