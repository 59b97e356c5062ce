import assert from "node:assert/strict";
import { test } from "node:test";
import { shift } from "../src/shift.js";

test("both times move", () => {
  assert.deepEqual(shift([{ start: 0, end: 5, text: "a" }], 10), [{ start: 10, end: 15, text: "a" }]);
});
