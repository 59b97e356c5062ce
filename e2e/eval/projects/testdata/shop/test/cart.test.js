import assert from "node:assert/strict";
import { test } from "node:test";
import { addItem, subtotal } from "../src/cart.js";

const sencha = { sku: "sencha", price: 800, quantity: 2 };

test("the same product is merged into one line", () => {
  assert.deepEqual(addItem([sencha], sencha), [{ ...sencha, quantity: 4 }]);
});

test("the subtotal counts quantities", () => {
  assert.equal(subtotal([sencha]), 1600);
});
