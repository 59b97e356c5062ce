console.log("imports come first", count, typeof require, typeof exports, this)
import Counter, { count, add, a, c, early, cycle } from "sample/sum"
import common, { sum } from "./sum.cjs"
import { createRequire } from "node:module"
add()
console.log({ count, a, c }, add(), early, cycle.early, new Counter(), sum(1, 1), common)
const hides = (count, { a = c } = {}) => { { var sum = 1; } try { throw 2 } catch (add) { return [count, a, sum, add] } }
console.log(hides(9), { count: 1 }.count, import.meta.url.endsWith("/modules/main.mjs"), createRequire(import.meta.url)("#data"))
await import("./sum").catch((error) => console.log(error.code))
await import("./wrong.mjs").catch((error) => console.log(error.name))
