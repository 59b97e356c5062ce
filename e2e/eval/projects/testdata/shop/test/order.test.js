import assert from "node:assert/strict";
import { test } from "node:test";
import { orderTotal } from "../src/order.js";

test("a small order pays tax and shipping", () => {
  assert.equal(orderTotal([{ sku: "assam", price: 1000, quantity: 1 }]), 1695);
});
