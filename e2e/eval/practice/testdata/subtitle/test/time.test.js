import assert from "node:assert/strict";
import { test } from "node:test";
import { formatTime, parseTime } from "../src/time.js";

test("a time is read", () => {
  assert.equal(parseTime("00:01:02,003"), 62003);
});

test("a time past one hour is written", () => {
  assert.equal(formatTime(3723004), "01:02:03,004");
});
