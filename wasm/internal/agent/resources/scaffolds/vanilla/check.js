// Drives the loop with a scripted model, at no cost. Run it with run_agent.
import { runAgent } from "./agent.js";
import { tools } from "./tools.js";

const CASES = [
  ["summarise_numbers", `{"numbers": [1, 2]}`, /"mean":1\.5/],
  ["summarise_numbers", `{"numbers": "1"}`, /must be a list/],
  ["summarise_numbers", `{"numb`, /SyntaxError/],
  ["guess", `{}`, /no such tool/],
];

export default async function check() {
  for (const [name, args, want] of CASES) {
    const calling = {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "1", function: { name, arguments: args } }],
    };
    const echo = async (messages) =>
      messages.length ? { role: "assistant", content: messages.at(-1).content } : calling;
    const got = await runAgent([], { model: echo, tools });
    if (!want.test(got)) throw new Error(`${name} ${args} gave ${got}`);
    const endless = await runAgent([], { model: async () => calling, tools }).catch(String);
    if (!endless.includes("No answer")) throw new Error("the step limit did not hold");
  }
  return `${CASES.length} cases passed`;
}
