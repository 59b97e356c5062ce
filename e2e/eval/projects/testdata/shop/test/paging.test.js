import assert from "node:assert/strict";
import { test } from "node:test";
import { pageCount, pageOf } from "../src/paging.js";

test("the first page starts with the first item", () => {
  assert.deepEqual(pageOf(["a", "b", "c"], 1, 2), ["a", "b"]);
});

test("a last page that is not full counts", () => {
  assert.equal(pageCount(["a", "b", "c"], 2), 2);
});
