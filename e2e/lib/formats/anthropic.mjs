// Anthropic Messages.
import { argumentText, checkArguments, checkIds, checkPairs, demand, message, picture } from "./rules.mjs";
import { pieces, digest, sse, whole } from "./rules.mjs";

const blocks = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const ofType = (content, type) => blocks(content).filter((block) => block.type === type);
const said = (content) => ({
  text: ofType(content, "text")
    .map(({ text }) => text)
    .join("\n"),
  images: ofType(content, "image").map(({ source }) => picture(source.media_type, source.data)),
});

export function read(body) {
  const messages = body.messages.flatMap(({ role, content }) => {
    const results = ofType(content, "tool_result").map((block) =>
      message("tool", { ...said(block.content), id: block.tool_use_id, isError: block.is_error === true }),
    );
    if (results.length && results.length === content.length) return results;
    const calls = ofType(content, "tool_use").map(({ id, name, input }) => ({ id, name, args: input }));
    return [...results, message(role, { ...said(content), calls })];
  });
  const tools = (body.tools ?? []).map(({ name, description, input_schema }) => ({
    name,
    description,
    schema: input_schema,
  }));
  return { system: said(body.system).text, tools, messages };
}

/** What a thinking block in messages[count] is bound to. Moving a cache mark is not a change. */
function binding({ system, tools = [], messages }, count) {
  const earlier = messages.slice(0, count).map(({ role, content }) => [role, blocks(content)]);
  const unmarked = (key, value) => (key === "cache_control" ? undefined : value);
  return digest(JSON.parse(JSON.stringify([blocks(system), tools, earlier], unmarked)));
}

function checkThinking({ body, headers }) {
  const drops = body.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";
  const beta = headers["anthropic-beta"]?.includes("thinking-binding-controls-2026-08-01");
  demand(!drops || beta, "thinking.block_binding: Extra inputs are not permitted");
  body.messages.forEach(({ content }, n) => {
    for (const { thinking, signature = "" } of ofType(content, "thinking")) {
      demand(typeof thinking === "string", `messages.${n}.content.thinking: Field required`);
      demand(signature.startsWith(digest(thinking)), `messages.${n}: Invalid \`signature\` in \`thinking\` block`);
      const bound = drops || signature.endsWith(binding(body, n));
      demand(bound, `messages.${n}: This \`thinking\` block is bound to a different conversation`);
    }
  });
}

function checkContent({ role, content }, n) {
  demand(["user", "assistant"].includes(role), `messages.${n}: Unexpected role "${role}"`);
  demand(content?.length, `messages.${n}: all messages must have non-empty content`);
  const results = ofType(content, "tool_result");
  const first = blocks(content).slice(0, results.length);
  demand(ofType(first, "tool_result").length === results.length, `messages.${n}: \`tool_result\` blocks must be first`);
  for (const { text } of [content, ...results.map((result) => result.content || [])].flatMap((c) =>
    ofType(c, "text"),
  )) {
    demand(text?.trim(), `messages.${n}: text content blocks must contain non-whitespace text`);
  }
  for (const block of ofType(content, "thinking")) {
    demand(!block.cache_control, `messages.${n}.content.thinking.cache_control: Extra inputs are not permitted`);
  }
}

export function check(request) {
  const { body, messages } = request;
  demand(body.max_tokens > 0, "max_tokens: Field required");
  for (const field of ["temperature", "top_p", "top_k"]) demand(!(field in body), `\`${field}\` is not supported`);
  demand(body.thinking?.type !== "enabled", '"thinking.type.enabled" is not supported for this model');
  demand(body.messages[0]?.role === "user", "messages: the first message must use the user role");
  demand(body.messages.at(-1).role === "user", "The conversation must end with a user message");
  body.messages.forEach(checkContent);
  checkIds(messages, /^[\w-]{1,64}$/);
  checkArguments(messages);
  checkPairs(messages, {
    unanswered: (ids) => `\`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${ids}`,
    orphan: (id) => `unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}`,
  });
  const marks = JSON.stringify(body).split('"cache_control":{').length - 1;
  demand(marks <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`);
  checkThinking(request);
}

const event = (type, fields) => sse({ type, ...fields }, type);

function contentBlocks(turn, { body }) {
  const list = [];
  if (turn.reasoning !== undefined) {
    const signature = digest(whole(turn.reasoning)) + binding(body, body.messages.length);
    const deltas = pieces(turn.reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
    list.push([{ type: "thinking", thinking: "", signature: "" }, [...deltas, { type: "signature_delta", signature }]]);
  }
  if (turn.text)
    list.push([{ type: "text", text: "" }, pieces(turn.text).map((text) => ({ type: "text_delta", text }))]);
  for (const call of turn.calls) {
    const deltas = pieces(argumentText(call)).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    list.push([{ type: "tool_use", id: call.id ?? `toolu_${call.serial}`, name: call.name, input: {} }, deltas]);
  }
  return list;
}

export function reply(turn, request) {
  const { input, cached, output } = turn.usage;
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const frames = contentBlocks(turn, request).flatMap(([content_block, deltas], index) => [
    event("content_block_start", { index, content_block }),
    ...deltas.map((delta) => event("content_block_delta", { index, delta })),
    event("content_block_stop", { index }),
  ]);
  const stop_reason = turn.stop === "length" ? "max_tokens" : turn.calls.length ? "tool_use" : "end_turn";
  const start = { id: "msg_1", type: "message", role: "assistant", model: request.model, content: [], usage };
  return {
    content: [event("message_start", { message: start }), event("ping"), ...frames.slice(0, -1)],
    ending: [
      ...frames.slice(-1),
      event("message_delta", { delta: { stop_reason }, usage: { output_tokens: output } }),
      event("message_stop"),
    ],
  };
}

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const error = (status, text) => ({
  type: "error",
  error: { type: ERROR_TYPES[status] ?? "api_error", message: text },
});
export const streamError = (text, status) => sse(error(status, text), "error");
export const tooLong = (tokens, window) => `prompt is too long: ${tokens} tokens > ${window} maximum`;
