// The peer's page: pi's agent loop on its chat-completions client, with a write tool that keeps files in a Map.
import { Agent } from "@mariozechner/pi-agent-core";
import { streamSimpleOpenAICompletions } from "@mariozechner/pi-ai/openai-completions";

const files = new Map();
const write = {
  name: "write",
  label: "write",
  description: "Create a file, or replace all of it.",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, content: { type: "string" } },
    required: ["path", "content"],
  },
  async execute(_, { path, content }) {
    files.set(path, content);
    return { content: [{ type: "text", text: `Wrote ${path}.` }], details: {} };
  },
};

/** Runs one request, and resolves to its last reply, its time and the number of files written. */
window.ask = async ({ baseUrl, model: id }, line) => {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const model = { id, baseUrl, cost, api: "openai-completions", provider: "vllm", input: ["text"], maxTokens: 32_000 };
  const agent = new Agent({
    initialState: { model, systemPrompt: "You are a coding agent.", tools: [write] },
    streamFn: streamSimpleOpenAICompletions,
    getApiKey: () => "none",
  });
  const start = performance.now();
  await agent.prompt(line);
  const time = performance.now() - start;
  const { content, errorMessage } = agent.state.messages.at(-1);
  return { text: errorMessage ?? content[0].text, time, files: files.size };
};
