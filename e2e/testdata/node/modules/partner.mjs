import unnamed from "./cycle.mjs";
export const seen = typeof unnamed;
export function hoisted() {
  return seen;
}
