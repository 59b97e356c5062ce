// The other tests lean on the scripted server's refusals, so each one is shown to fire.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startModel } from "./lib/model.mjs";

const model = await startModel();
after(() => model.close());

const user = { role: "user", content: "Hi" };
const use = (id, input = {}) => ({ role: "assistant", content: [{ type: "tool_use", id, name: "f", input }] });
const used = (id) => ({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "ok" }] });
const marked = { role: "user", content: [{ type: "text", text: "Hi", cache_control: { type: "ephemeral" } }] };
const asks = (id, args) => ({ role: "assistant", tool_calls: [{ id, function: { name: "f", arguments: args } }] });
const told = (id) => ({ role: "tool", tool_call_id: id, tool_name: "f", content: "ok" });
const item = (call_id, args = "{}") => ({ type: "function_call", call_id, name: "f", arguments: args });
const output = (call_id) => ({ type: "function_call_output", call_id, output: "ok" });
const thought = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "encrypted:1" };
const hi = { role: "user", parts: [{ text: "Hi" }] };
const calls = (thoughtSignature) => ({ role: "model", parts: [{ functionCall: { name: "f" }, thoughtSignature }] });
const answers = { role: "user", parts: [{ functionResponse: { name: "f", response: { output: "ok" } } }] };
const SKIP = "skip_thought_signature_validator";

/** For each provider: its route, the field that holds the history, a good history, and bad ones with their refusal. */
const CASES = {
  anthropic: {
    route: "/v1/messages",
    field: "messages",
    good: [user, use("a"), used("a")],
    bad: [
      [[user, use("a"), user], /without `tool_result`/],
      [[user, used("a")], /unexpected `tool_use_id`/],
      [[user, { role: "assistant", content: [] }, user], /non-empty/],
      [[user, use("a.b"), used("a.b")], /must match/],
      [[user, use("a", "{"), used("a")], /JSON object/],
      [Array(5).fill(marked), /maximum of 4/],
    ],
  },
  kimi: {
    route: "/v1/chat/completions",
    field: "messages",
    good: [user, asks("a", "{}"), told("a")],
    bad: [
      [[user, asks("a", "{}"), user], /must be followed by tool messages/],
      [[user, told("a")], /must be a response/],
      [[user, { role: "assistant", content: "" }, user], /must not be empty/],
      [[user, asks("a".repeat(41), "{}"), told("a".repeat(41))], /must match/],
      [[user, asks("a", "{"), told("a")], /JSON object/],
    ],
  },
  openai: {
    route: "/v1/responses",
    field: "input",
    good: [user, thought, item("a"), output("a")],
    bad: [
      [[user, item("a"), user], /No tool output/],
      [[user, output("a")], /No tool call/],
      [[user, item("a", "{"), output("a")], /JSON object/],
      [[user, thought, user], /required following item/],
      [[user, { ...thought, encrypted_content: "unfinished" }, item("a"), output("a")], /not valid/],
      [[user, { ...item("a"), id: "fc_2_after_rs_1" }, output("a")], /required 'reasoning' item/],
    ],
  },
  google: {
    route: "/v1beta/models/gemini-3-scripted:streamGenerateContent?alt=sse",
    field: "contents",
    good: [hi, calls(SKIP), answers],
    bad: [
      [[hi, calls(SKIP), hi], /number of function response parts/],
      [[hi, answers], /number of function response parts/],
      [[hi, { role: "model", parts: [] }, hi], /must not be empty/],
      [[hi, calls(), answers], /missing a thought_signature/],
      [[hi, calls("another vendor's"), answers], /Corrupted/],
    ],
  },
  ollama: {
    route: "/api/chat",
    field: "messages",
    good: [user, asks("a", {}), told("a")],
    bad: [
      [[user, asks("a", {}), user], /no result/],
      [[user, asks("a", "{}"), told("a")], /JSON object/],
    ],
  },
};

async function post(provider, fields, headers) {
  const { baseUrl, model: name } = model.settings(provider);
  const required = provider === "anthropic" ? { max_tokens: 10 } : {};
  const keys = { authorization: `Bearer ${model.key}`, "x-goog-api-key": model.key, "anthropic-version": "2023-06-01" };
  const body = JSON.stringify({ model: name, stream: true, ...required, ...fields });
  const response = await fetch(baseUrl + CASES[provider].route, {
    method: "POST",
    headers: { ...keys, ...headers },
    body,
  });
  return `${response.status} ${await response.text()}`;
}

model.script(() => ({ reasoning: "Hm", text: "Yes" }));

for (const [provider, { field, good, bad }] of Object.entries(CASES)) {
  test(`${provider} takes a sound history and refuses malformed ones`, async () => {
    assert.match(await post(provider, { [field]: good }), /^200/);
    for (const [history, refusal] of bad) {
      assert.match(await post(provider, { [field]: history }), /^400/);
      assert.match(model.rejected.at(-1), refusal);
    }
  });
}

test("Anthropic's thinking is bound to all that came before it, except cache marks", async () => {
  const [, signature] = /"signature":"([^"]+)"/.exec(await post("anthropic", { system: "A", messages: [marked] }));
  const messages = [user, { role: "assistant", content: [{ type: "thinking", thinking: "Hm", signature }] }, user];
  assert.match(await post("anthropic", { system: "A", messages }), /^200/);
  assert.match(await post("anthropic", { system: "B", messages }), /^400.*bound to a different conversation/);
});

test("Ollama refuses a page from disk, and Anthropic a browser that does not declare itself", async () => {
  assert.match(await post("ollama", { messages: [user] }, { origin: "http://localhost:7250" }), /^200/);
  assert.match(await post("ollama", { messages: [user] }, { origin: "null" }), /^403/);
  assert.match(await post("anthropic", { messages: [user] }, { origin: "null" }), /^401.*direct-browser-access/);
});
