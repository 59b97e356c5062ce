import { fmt } from "./money.js";

export function receipt(cart) {
  return cart.map((line) => `${line.quantity} x ${line.sku} ${fmt(line.price * line.quantity)}`).join("\n");
}
