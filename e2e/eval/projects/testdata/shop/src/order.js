import { subtotal } from "./cart.js";
import { applyCoupon } from "./coupons.js";
import { shippingCost } from "./shipping.js";
import { taxOn } from "./tax.js";

export function orderTotal(cart, code) {
  const goods = applyCoupon(subtotal(cart), code);
  return goods + taxOn(goods) + shippingCost(goods);
}
