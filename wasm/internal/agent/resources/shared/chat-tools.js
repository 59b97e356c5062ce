export const tools = [
  {
    name: "summarise_numbers",
    description: "Give the sum and the mean of some numbers. Use it in place of mental arithmetic.",
    parameters: {
      type: "object",
      properties: { numbers: { type: "array", items: { type: "number" } } },
      required: ["numbers"],
    },
    /** @param {{numbers: number[]}} args */
    run({ numbers }) {
      if (!Array.isArray(numbers) || !numbers.length || !numbers.every(Number.isFinite)) {
        throw new Error("numbers must be a list such as [1, 2.5]");
      }
      const sum = numbers.reduce((a, b) => a + b);
      return { sum, mean: sum / numbers.length };
    },
  },
];
