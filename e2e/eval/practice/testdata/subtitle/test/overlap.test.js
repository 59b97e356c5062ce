import assert from "node:assert/strict";
import { test } from "node:test";
import { overlaps } from "../src/overlap.js";

test("cues that share some time overlap", () => {
  assert.equal(overlaps({ start: 0, end: 10 }, { start: 5, end: 20 }), true);
});

test("cues that are far apart do not overlap", () => {
  assert.equal(overlaps({ start: 0, end: 10 }, { start: 50, end: 60 }), false);
});
