import { percentOf } from "./money.js";

const COUPONS = {
  WELCOME: 10,
  STAFF: 30,
};

export function applyCoupon(cents, code) {
  const percent = COUPONS[code] ?? 0;
  return cents - percentOf(cents, percent);
}
