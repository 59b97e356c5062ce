import { expect, test, vi } from "vitest";
import { price } from "./price";
import { rate } from "./rate";

vi.mock("./rate");

test.only("mocks a whole module", () => {
  vi.mocked(rate).mockReturnValue(7);
  expect(price(2)).toBe(14);
});
test("is left out", () => expect(1).toBe(2));
