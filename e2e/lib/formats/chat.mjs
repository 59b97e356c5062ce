// Chat completions.
import { argumentText, checkArguments, checkIds, checkPairs, demand, fromDataURL, message } from "./rules.mjs";
import { parseJSON, pieces, sse } from "./rules.mjs";

function said(content) {
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];
  return {
    text: parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
    images: parts.flatMap((part) => (part.type === "image_url" ? fromDataURL(part.image_url.url) : [])),
  };
}

export const readTools = (tools = []) =>
  tools.map(({ function: { name, description, parameters } }) => ({ name, description, schema: parameters }));

export function read(body) {
  const all = body.messages.map(({ role, content, tool_calls = [], tool_call_id }) => {
    const calls = tool_calls.map(({ id, function: fn }) => ({ id, name: fn.name, args: parseJSON(fn.arguments) }));
    return message(role, { ...said(content), calls, id: tool_call_id });
  });
  const system = all.flatMap(({ role, text }) => (role === "system" ? text : [])).join("\n");
  return { system, tools: readTools(body.tools), messages: all.filter(({ role }) => role !== "system") };
}

export function check({ provider, body, messages }) {
  const refusesTools = provider === "openai" && body.tools && body.reasoning_effort !== "none";
  demand(!refusesTools, "Function tools are not supported for this model in /v1/chat/completions. Use /v1/responses.");
  demand(body.tools?.length !== 0, "Invalid 'tools': empty array");
  demand(messages.length, "Invalid 'messages': empty array");
  for (const { role, text, images, calls } of messages) {
    demand(["user", "assistant", "tool"].includes(role), `Unknown role: ${role}`);
    demand(role === "tool" || text || images.length || calls.length, `The ${role} message must not be empty`);
    demand(role === "user" || !images.length, "Image URLs are only allowed for messages with role 'user'");
  }
  checkIds(messages, /^.{1,40}$/);
  checkArguments(messages);
  checkPairs(messages, {
    unanswered: (ids) => `An assistant message with 'tool_calls' must be followed by tool messages. Missing: ${ids}`,
    orphan: (id) => `A message with role 'tool' must be a response to a preceding message with 'tool_calls': ${id}`,
  });
}

export function reply(turn, { provider, model, body }) {
  const chunk = (fields) => sse({ id: "chatcmpl-1", object: "chat.completion.chunk", model, ...fields });
  const delta = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const reasoningField = ["openrouter", "vllm", "ollama"].includes(provider) ? "reasoning" : "reasoning_content";
  const callDeltas = (call, index) => [
    { index, id: call.id ?? `call_${call.serial}`, type: "function", function: { name: call.name, arguments: "" } },
    ...pieces(argumentText(call)).map((piece) => ({ index, function: { arguments: piece } })),
  ];
  const { input, cached, output } = turn.usage;
  const usage = {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
  };
  return {
    content: [
      delta({ role: "assistant", content: "" }),
      ...pieces(turn.reasoning).map((piece) => delta({ [reasoningField]: piece })),
      ...pieces(turn.text).map((content) => delta({ content })),
      ...turn.calls.flatMap(callDeltas).map((call) => delta({ tool_calls: [call] })),
    ],
    ending: [
      delta({}, turn.stop ?? (turn.calls.length ? "tool_calls" : "stop")),
      ...(body.stream_options?.include_usage || provider === "openrouter" ? [chunk({ choices: [], usage })] : []),
      "data: [DONE]\n\n",
    ],
  };
}

export const error = (status, text) => ({
  error: { message: text, type: status < 500 ? "invalid_request_error" : "server_error", code: status },
});
export const streamError = (text, status) => sse(error(status, text));
export const tooLong = (tokens, window) =>
  `This model's maximum context length is ${window} tokens. However, you requested ${tokens} tokens.`;
