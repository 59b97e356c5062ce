import OpenAI from "openai";
import { tools } from "./tools.js";

// In ButterCup this is the user's chosen model, and the key is ignored. Never put a real key in a page.
const client = new OpenAI({
  baseURL: "https://model.buttercup.invalid/v1",
  apiKey: "none",
  dangerouslyAllowBrowser: true,
});
const MODEL = "default";
const MAX_STEPS = 8;

/**
 * Has the SDK run the loop until the model answers. Adds to `messages`.
 * @param {object[]} messages
 * @param {{tools: typeof tools, onStep?: (text: string) => void}} options
 */
export async function runAgent(messages, { tools, onStep }) {
  const offered = tools.map(({ run, ...tool }) => {
    /** The SDK would end the run on a thrown error; as a result, the model can do better. @param {object} args */
    async function call(args) {
      const result = await (async () => JSON.stringify((await run(args)) ?? null))().catch(String);
      onStep?.(`${tool.name} ${JSON.stringify(args)} → ${result}`);
      return result;
    }
    return { type: "function", function: { ...tool, parse: JSON.parse, function: call } };
  });
  const runner = client.chat.completions.runTools(
    { model: MODEL, messages, tools: offered },
    { maxChatCompletions: MAX_STEPS },
  );
  await runner.done().catch((cause) => {
    if (!(cause instanceof OpenAI.APIConnectionError)) throw cause;
    throw new Error(`Could not reach ${client.baseURL}. Outside ButterCup, set baseURL in agent.js.`, { cause });
  });
  messages.push(...runner.messages.slice(messages.length));
  if (messages.at(-1).role === "tool") throw new Error(`No answer after ${MAX_STEPS} steps.`);
  return messages.at(-1).content ?? "";
}

/** One real run, for run_agent. */
export function main() {
  return runAgent([{ role: "user", content: "What is the mean of 12, 30 and 84?" }], { tools, onStep: console.log });
}
