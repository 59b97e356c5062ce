// Ollama's own /api/chat.
import { readTools } from "./chat.mjs";
import { checkArguments, checkPairs, demand, message, picture, pieces } from "./rules.mjs";

export const contentType = "application/x-ndjson";

/** Ollama pairs a result with its call by the tool's name. */
export function read(body) {
  const all = body.messages.map(({ role, content = "", images = [], tool_calls = [], tool_name }) => {
    demand(typeof content === "string", "json: cannot unmarshal array into Go struct field messages.content");
    const calls = tool_calls.map(({ function: { name, arguments: args } }) => ({ id: name, name, args }));
    const pictures = images.map((base64) => picture(base64.startsWith("/9j/") ? "image/jpeg" : "image/png", base64));
    return message(role, { text: content, images: pictures, calls, id: tool_name });
  });
  const system = all.flatMap(({ role, text }) => (role === "system" ? text : [])).join("\n");
  return { system, tools: readTools(body.tools), messages: all.filter(({ role }) => role !== "system") };
}

/** Stricter than Ollama, which passes an unpaired call on to the model instead of refusing it. */
export function check({ body, tools, messages }, { capabilities }) {
  demand(!tools.length || capabilities.includes("tools"), `${body.model} does not support tools`);
  demand(!body.think || capabilities.includes("thinking"), `"${body.model}" does not support thinking`);
  checkArguments(messages);
  checkPairs(messages, {
    unanswered: (names) => `no result for the call to ${names}`,
    orphan: (name) => `a result of ${name} follows no call`,
  });
}

export function reply(turn, { model }) {
  const line = (fields, end = { done: false }) =>
    `${JSON.stringify({ model, message: { role: "assistant", content: "", ...fields }, ...end })}\n`;
  const callLine = ({ id, serial, name, args }, index) =>
    typeof args === "string"
      ? streamError(`error parsing tool call: raw='${args}', err=unexpected end of JSON input`)
      : line({ tool_calls: [{ id: id ?? `call_${serial}`, function: { index, name, arguments: args } }] });
  const counts = { prompt_eval_count: turn.usage.input, eval_count: turn.usage.output };
  return {
    content: [
      ...pieces(turn.reasoning).map((thinking) => line({ thinking })),
      ...pieces(turn.text).map((content) => line({ content })),
      ...turn.calls.map(callLine),
    ],
    ending: [line({}, { done: true, done_reason: turn.stop ?? "stop", ...counts })],
  };
}

export const error = (_status, text) => ({ error: text });
export const streamError = (text) => `${JSON.stringify({ error: text })}\n`;
export const tooLong = () => "the prompt is longer than the context length";
