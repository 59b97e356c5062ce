import { TAX_RATE } from "./config.js";

export function taxOn(cents) {
  return Math.round(cents * TAX_RATE);
}
