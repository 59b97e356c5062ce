// OpenAI Responses, used without storage.
import { argumentText, checkArguments, checkIds, checkPairs, demand, fromDataURL, message } from "./rules.mjs";
import { parseJSON, pieces, digest, sse, whole } from "./rules.mjs";

const items = ({ input }) => (typeof input === "string" ? [{ role: "user", content: input }] : input);
const isSystem = ({ role }) => role === "system" || role === "developer";

function said(content) {
  const parts = Array.isArray(content) ? content : [{ text: content }];
  return {
    text: parts.flatMap((part) => part.text ?? []).join("\n"),
    images: parts.flatMap((part) => (part.type === "input_image" ? fromDataURL(part.image_url) : [])),
  };
}

export function read(body) {
  const all = [];
  const assistant = () => (all.at(-1)?.role === "assistant" ? all.at(-1) : all[all.push(message("assistant")) - 1]);
  for (const item of items(body)) {
    if (item.type === "function_call") {
      assistant().calls.push({ id: item.call_id, name: item.name, args: parseJSON(item.arguments) });
    } else if (item.type === "function_call_output") {
      all.push(message("tool", { ...said(item.output), id: item.call_id }));
    } else if (item.role === "assistant") {
      assistant().text += said(item.content).text;
    } else if (item.type !== "reasoning") {
      all.push(message(item.role, said(item.content)));
    }
  }
  return {
    system: [body.instructions ?? [], all.filter(isSystem).map(({ text }) => text)].flat().join("\n"),
    tools: (body.tools ?? []).map(({ name, description, parameters }) => ({ name, description, schema: parameters })),
    messages: all.filter((one) => !isSystem(one)),
  };
}

function checkItem(item, n, all) {
  if (item.type === "reasoning") {
    demand(Array.isArray(item.summary), `Missing required parameter: 'input[${n}].summary'.`);
    demand(item.encrypted_content, `Item '${item.id}' not found. Items are not persisted when \`store\` is false.`);
    demand(item.encrypted_content.startsWith("encrypted:"), `The encrypted content for item ${item.id} is not valid.`);
    const next = all[n + 1];
    const followed = next?.type === "function_call" || next?.type === "reasoning" || next?.role === "assistant";
    demand(followed, `Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
  } else if (item.type === "function_call") {
    demand(!item.id || item.id.startsWith("fc"), `Invalid 'input[${n}].id'. Expected an ID that begins with 'fc'.`);
    const needs = /_after_(rs_\w+)$/.exec(item.id ?? "")?.[1];
    const present = !needs || all.some(({ id }) => id === needs);
    demand(present, `Item '${item.id}' of type 'function_call' was provided without its required 'reasoning' item.`);
  } else if (item.type === "function_call_output") {
    demand(item.output !== undefined, `Missing required parameter: 'input[${n}].output'.`);
  } else if (Array.isArray(item.content)) {
    const allowed = item.role === "assistant" ? ["output_text", "refusal"] : ["input_text", "input_image"];
    for (const { type } of item.content) demand(allowed.includes(type), `Invalid value: '${type}' in input[${n}].`);
  }
}

export function check({ body, messages }) {
  demand(messages.length, "One of 'input' or 'previous_response_id' must be provided.");
  for (const field of ["messages", "max_tokens"]) demand(!(field in body), `Unsupported parameter: '${field}'.`);
  for (const { name, strict, parameters } of body.tools ?? []) {
    const allRequired = Object.keys(parameters.properties ?? {}).every((key) => parameters.required?.includes(key));
    demand(strict === false || allRequired, `Invalid schema for function '${name}': strict mode requires every key.`);
  }
  items(body).forEach(checkItem);
  for (const { role, text, images, calls } of messages) {
    demand(role === "tool" || text || images.length || calls.length, `The ${role} message must not be empty.`);
  }
  checkIds(messages, /^.{1,64}$/);
  checkArguments(messages);
  checkPairs(messages, {
    unanswered: (ids) => `No tool output found for function call ${ids}.`,
    orphan: (id) => `No tool call found for function call output with call_id ${id}.`,
  });
}

const event = (type, fields) => sse({ type, ...fields }, type);

/** Each item as it is first announced, as it streams, and as it ends. */
function outputItems(turn) {
  const list = [];
  const thought = turn.reasoning === undefined ? "" : `rs_${turn.serial}`;
  if (thought) {
    const text = whole(turn.reasoning);
    list.push({
      added: { type: "reasoning", id: thought, summary: [], encrypted_content: "unfinished" },
      stream: ["response.reasoning_summary_text.delta", pieces(turn.reasoning)],
      done: {
        summary: text ? [{ type: "summary_text", text }] : [],
        encrypted_content: `encrypted:${digest(thought)}`,
      },
    });
  }
  if (turn.text) {
    list.push({
      added: { type: "message", id: `msg_${turn.serial}`, role: "assistant", status: "in_progress", content: [] },
      stream: ["response.output_text.delta", pieces(turn.text)],
      done: { status: "completed", content: [{ type: "output_text", text: whole(turn.text), annotations: [] }] },
    });
  }
  for (const call of turn.calls) {
    const ids = { id: `fc_${call.serial}${thought && `_after_${thought}`}`, call_id: call.id ?? `call_${call.serial}` };
    list.push({
      added: { type: "function_call", ...ids, name: call.name, arguments: "", status: "in_progress" },
      stream: ["response.function_call_arguments.delta", pieces(argumentText(call))],
      done: { status: "completed", arguments: argumentText(call) },
    });
  }
  return list;
}

export function reply(turn, { model }) {
  const list = outputItems(turn);
  const output = list.map(({ added, done }) => ({ ...added, ...done }));
  const frames = list.flatMap(({ added, stream: [type, deltas] }, output_index) => [
    event("response.output_item.added", { output_index, item: added }),
    ...deltas.map((delta) => event(type, { output_index, item_id: added.id, delta })),
    event("response.output_item.done", { output_index, item: output[output_index] }),
  ]);
  const usage = {
    input_tokens: turn.usage.input,
    input_tokens_details: { cached_tokens: turn.usage.cached },
    output_tokens: turn.usage.output,
  };
  const status = turn.stop === "length" ? "incomplete" : "completed";
  const incomplete_details = turn.stop === "length" ? { reason: "max_output_tokens" } : null;
  const response = { id: `resp_${turn.serial}`, model, status: "in_progress", output: [] };
  return {
    content: [event("response.created", { response }), ...frames.slice(0, -1)],
    ending: [
      ...frames.slice(-1),
      event(`response.${status}`, { response: { ...response, status, incomplete_details, output, usage } }),
    ],
  };
}

const CODES = { 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded" };

export function error(status, text) {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  const code = text.includes("exceeds the context window") ? "context_length_exceeded" : CODES[status];
  return { error: { message: text, type, code: code ?? type } };
}
export const streamError = (text, status) => event("error", { code: error(status, text).error.code, message: text });
export const tooLong = () => "Your input exceeds the context window of this model. Please adjust your input.";
