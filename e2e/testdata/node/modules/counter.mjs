import { early } from "./cycle.mjs";
export let count = 0;
export function add() {
  count++;
  return this;
}
export * from "./cycle.mjs";
export * as cycle from "./cycle.mjs";
export default class Counter {}
export const { a, b: [c] } = { a: early, b: [await Promise.resolve(3)] };
