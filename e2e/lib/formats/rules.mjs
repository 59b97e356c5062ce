// What the five formats share. Each format's module exports:
//   read(body)            the request in one shape for all vendors: {system, tools, messages}
//   check(request, model) throws a Refusal where the vendor would answer 400
//   reply(turn, request)  the stream, as {content, ending}: two lists of frames
//   error(status, text)   the body of an HTTP error
//   streamError(text, status)  the frame of an error inside a 200 stream
//   tooLong(tokens, window)  the vendor's words for an overflow
import { createHash } from "node:crypto";

/** An HTTP error, as the vendor would send it. */
export class Refusal extends Error {
  constructor(message, status = 400, body = undefined) {
    super(message);
    Object.assign(this, { status, body });
  }
}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A digest that only the same values give again, whatever the order of their keys. */
export function digest(...values) {
  const sorted = (_, value) => (isObject(value) ? Object.fromEntries(Object.entries(value).sort()) : value);
  return createHash("sha256").update(JSON.stringify(values, sorted)).digest("base64").slice(0, 24);
}

export const sse = (data, event) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

/** Text in the pieces in which it streams: a list as it is, a string in three. */
export function pieces(text = []) {
  if (Array.isArray(text)) return text;
  const letters = [...text];
  const size = Math.ceil(letters.length / 3);
  return [0, 1, 2].map((n) => letters.slice(n * size, (n + 1) * size).join("")).filter(Boolean);
}

export const whole = (text) => pieces(text).join("");

/** A call's arguments as JSON text. A string goes as it is, so that a script can send broken JSON. */
export const argumentText = ({ args }) => (typeof args === "string" ? args : JSON.stringify(args));

export function fromDataURL(url) {
  const [, mediaType, base64] = /^data:(image\/\w+);base64,(.+)$/.exec(url) ?? [];
  demand(base64, "Invalid image URL: expected a base64 data URL");
  return picture(mediaType, base64);
}

export const picture = (mediaType, base64) => ({ mediaType, bytes: Buffer.from(base64, "base64") });

/** One message in the shape for all vendors. A result has the role "tool", and its call's `id`. */
export const message = (role, fields) => ({ role, text: "", images: [], calls: [], ...fields });

/** Each call is answered once, before anything else is said, and each result answers a call. */
export function checkPairs(messages, { unanswered, orphan }) {
  let open = [];
  for (const { role, id, calls } of messages) {
    if (role === "tool") {
      demand(open.includes(id), orphan(id));
      open.splice(open.indexOf(id), 1);
    } else {
      demand(!open.length, unanswered(open.join(", ")));
      open = calls.map((call) => call.id);
    }
  }
  demand(!open.length, unanswered(open.join(", ")));
}

export function checkIds(messages, pattern) {
  const ids = messages.flatMap(({ calls }) => calls.map(({ id }) => id));
  for (const id of ids)
    demand(typeof id === "string" && pattern.test(id), `Tool call id '${id}' must match ${pattern}`);
  demand(new Set(ids).size === ids.length, "Tool call ids must be unique");
}

export function checkArguments(messages) {
  for (const { name, args } of messages.flatMap(({ calls }) => calls)) {
    demand(isObject(args), `The arguments of the call to '${name}' must be a JSON object`);
    demand(name, "A tool call must have a name");
  }
}

export function checkTools(tools) {
  for (const { name, schema } of tools) {
    demand(/^[\w-]{1,64}$/.test(name ?? ""), `Invalid tool name '${name}'`);
    demand(schema?.type?.toLowerCase?.() === "object", `The schema of '${name}' must have type 'object'`);
  }
  demand(new Set(tools.map(({ name }) => name)).size === tools.length, "Tool names must be unique");
}
