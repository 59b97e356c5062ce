import { beforeEach, describe, expect, it, vi } from "vitest";
import { price } from "@/price";
import { rate } from "./rate";

const { fake } = vi.hoisted(() => ({ fake: vi.fn(() => 10) }));
vi.mock("./rate", async (actual) => ({ ...(await actual()), rate: fake }));

describe("passes", () => {
  let runs = 0;
  beforeEach(() => void runs++);
  it.each([1, 2])("row %i", (n) => expect([price(n), runs]).toEqual([n * 10, n]));
  it("spies", () => expect(rate).toHaveBeenCalledTimes(2));
  it("keeps time", () => {
    vi.useFakeTimers();
    const late = vi.fn();
    setTimeout(late, 60_000);
    vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
    expect(late).toHaveBeenCalledOnce();
  });
  it("has snapshots", () => {
    expect({ a: [1] }).toMatchSnapshot();
    expect("a").toMatchInlineSnapshot(`"a"`);
  });
  it.skip("is skipped", () => expect(1).toBe(2));
  it.todo("is to do");
});

describe("fails", () => {
  it("differs", () => expect({ a: 1 }).toEqual({ a: 2 }));
  it("hangs", () => new Promise(() => {}));
  it("asserts too little", () => expect.assertions(1));
  it("has another snapshot", () => expect(1).toMatchInlineSnapshot(`2`));
  it("exits", () => process.exit(0));
});
