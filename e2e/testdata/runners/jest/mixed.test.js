/* global jest, describe, test, expect, require */
const { price } = require("./price");
const { rate } = require("./rate");

jest.mock("./rate");

describe("passes", () => {
  test.each([1, 2])("row %i", (n) => {
    rate.mockReturnValue(10);
    expect(price(n)).toBe(n * 10);
  });
  test("reaches the module itself", () => expect(jest.requireActual("./rate").rate()).toBe(2));
  test("calls back", (done) => void setTimeout(done, 1));
  test("keeps time", () => {
    jest.useFakeTimers({ now: 0 });
    jest.advanceTimersByTime(5);
    expect(Date.now()).toBe(5);
    jest.useRealTimers();
  });
  test("has a snapshot", () => expect({ a: [1] }).toMatchSnapshot());
  test.skip("is skipped", () => expect(1).toBe(2));
});

describe("fails", () => {
  test("differs", () => expect({ a: 1 }).toEqual({ a: 2 }));
  test("calls back with an error", (done) => void setTimeout(done, 1, new Error("late")));
  test("hangs", () => new Promise(() => {}), 50);
});
