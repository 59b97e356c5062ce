import { FREE_SHIPPING_FROM, SHIPPING_FEE } from "./config.js";

export function shippingCost(cents) {
  return cents >= FREE_SHIPPING_FROM ? 0 : SHIPPING_FEE;
}
