import assert from "node:assert/strict";
import { test } from "node:test";
import { parseSrt } from "../src/srt.js";

test("one cue is read", () => {
  assert.deepEqual(parseSrt("1\n00:00:01,000 --> 00:00:02,000\nHi\n"), [{ start: 1000, end: 2000, text: "Hi" }]);
});
