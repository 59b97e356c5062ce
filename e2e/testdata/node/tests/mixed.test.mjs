import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, it, test } from "node:test";

const order = [];

test("passes", (_, done) => void setTimeout(done, 1));
test("fails", () => {
  assert.equal(1, 2);
});
test("throws later", () => new Promise(() => setTimeout(() => assert.fail("later"))));
test("times out", { timeout: 5 }, () => new Promise((resolve) => setTimeout(resolve, 200)));
test.skip("skipped", () => assert.fail());
test("to do", { todo: true }, () => assert.fail());
describe("hooks", () => {
  for (const [name, hook] of Object.entries({ before, after, beforeEach, afterEach })) hook(() => order.push(name));
  it("first", () => void order.push("first"));
  describe("inner", async () => {
    await null;
    it("second", () => void order.push("second"));
  });
});
test("hooks ran in order", () => {
  assert.equal(order.join(" "), "before beforeEach first afterEach beforeEach second afterEach after");
});
test("subtests", async (t) => {
  await t.test("good", () => {});
  await t.test("bad", () => assert.ok(false));
});
test("a plan that is not met", (t) => t.plan(1));
test("mocks", (t) => {
  const object = { twice: (n) => n * 2 };
  t.mock.method(object, "twice").mock.mockImplementationOnce(() => 0);
  assert.deepEqual([object.twice(1), object.twice(2), object.twice.mock.calls[1].arguments], [0, 4, [2]]);
  const late = t.mock.fn();
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  setTimeout(late, 9999);
  t.mock.timers.tick(9999);
  assert.deepEqual([late.mock.callCount(), Date.now()], [1, 9999]);
});
