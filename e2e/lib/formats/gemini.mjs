// Gemini generateContent, with the rules of Gemini 3.
import { checkArguments, checkPairs, demand, isObject, message, picture, pieces, digest, sse } from "./rules.mjs";

const said = (parts = []) => ({
  text: parts.flatMap(({ text, thought }) => (text && !thought ? text : [])).join("\n"),
  images: parts.flatMap(({ inlineData: data }) => (data ? picture(data.mimeType, data.data) : [])),
});

export function read(body) {
  const messages = body.contents.flatMap(({ role, parts = [] }) => {
    const results = parts
      .flatMap((part) => part.functionResponse ?? [])
      .map(({ id, name, response, parts }) => {
        demand(name && isObject(response), "function_response needs a name, and an object as its response");
        const text = response.output ?? response.error ?? JSON.stringify(response);
        return message("tool", { ...said(parts), text, id: id ?? name, isError: "error" in response });
      });
    if (results.length && results.length === parts.length) return results;
    const calls = parts
      .flatMap((part) => part.functionCall ?? [])
      .map(({ id, name, args = {} }) => ({ id: id ?? name, name, args }));
    return [...results, message(role === "model" ? "assistant" : role, { ...said(parts), calls })];
  });
  const tools = (body.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations)
    .map(({ name, description, parameters, parametersJsonSchema }) => {
      const unknown = /"(\$schema|additionalProperties|propertyNames)":/.exec(JSON.stringify(parameters ?? {}))?.[1];
      demand(!unknown, `Invalid JSON payload received. Unknown name "${unknown}" at 'tools[0].function_declarations'`);
      return { name, description, schema: parametersJsonSchema ?? parameters ?? { type: "object" } };
    });
  return { system: said(body.systemInstruction?.parts).text, tools, messages };
}

const signature = (name) => digest("gemini", name);
const SKIP = "skip_thought_signature_validator";

/** Only the current turn is checked for missing signatures: all that follows the last thing that the user said. */
function checkSignatures(contents) {
  const turn = contents.findLastIndex(({ role, parts }) => role === "user" && !parts.some((p) => p.functionResponse));
  contents.forEach(({ parts }, n) => {
    for (const { thoughtSignature: given, functionCall } of parts) {
      demand([undefined, SKIP, signature(functionCall?.name)].includes(given), "Corrupted thought signature.");
    }
    const first = parts.find((part) => part.functionCall);
    demand(n < turn || !first || first.thoughtSignature, "Function call is missing a thought_signature.");
  });
}

export function check({ body: { contents }, messages }) {
  demand(contents[0]?.role === "user", "contents must start with a user turn");
  const count = (content, key) => content?.parts.filter((part) => part[key]).length ?? 0;
  contents.forEach(({ role, parts }, n) => {
    demand(["user", "model"].includes(role), "Please use a valid role: user, model.");
    demand(parts?.length, `contents[${n}].parts: contents.parts must not be empty.`);
    for (const part of parts) {
      const filled = part.text || part.inlineData || part.functionCall || part.functionResponse;
      demand(filled || (part.text === "" && part.thoughtSignature), `contents[${n}].parts: 'data' must be set`);
    }
    demand(
      count(contents[n], "functionResponse") === count(contents[n - 1], "functionCall"),
      "Please ensure that the number of function response parts is equal to the number of function call parts.",
    );
  });
  checkArguments(messages);
  checkPairs(messages, {
    unanswered: (ids) => `Please ensure that a function response turn comes immediately after the call: ${ids}`,
    orphan: (id) => `Please ensure that a function response turn comes immediately after a function call turn: ${id}`,
  });
  checkSignatures(contents);
}

export function reply(turn, { model, body }) {
  const frame = (parts, end, usageMetadata) =>
    sse({ candidates: [{ content: { role: "model", parts }, ...end }], usageMetadata, modelVersion: model });
  const thoughts = body.generationConfig?.thinkingConfig?.includeThoughts ? pieces(turn.reasoning) : [];
  const malformed = turn.calls.some(({ args }) => typeof args === "string");
  const calls = (malformed ? [] : turn.calls).map(({ id, name, args }, n) => ({
    functionCall: { id, name, args },
    thoughtSignature: n === 0 ? signature(name) : undefined,
  }));
  const parts = [...thoughts.map((text) => ({ text, thought: true })), ...pieces(turn.text).map((text) => ({ text }))];
  const finishReason = turn.stop === "length" ? "MAX_TOKENS" : malformed ? "MALFORMED_FUNCTION_CALL" : "STOP";
  const { input, cached, output } = turn.usage;
  const usage = { promptTokenCount: input, cachedContentTokenCount: cached, candidatesTokenCount: output };
  const last = { text: "", thoughtSignature: calls.length ? undefined : signature(undefined) };
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  return {
    content: [...parts, ...calls].map((part) => crlf(frame([part]))),
    ending: [crlf(frame([last], { finishReason }, usage))],
  };
}

const STATUSES = { 400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };

export const error = (code, text) => ({ error: { code, message: text, status: STATUSES[code] ?? "UNAVAILABLE" } });
export const streamError = (text, status) => `${JSON.stringify(error(status, text), null, 2)}\n`;
export const tooLong = (tokens, window) =>
  `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${window}).`;
