import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "../src/slug.js";

test("a title becomes lower case with a dash", () => {
  assert.equal(slugify("Earl Grey"), "earl-grey");
});
