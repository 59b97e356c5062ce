// How each vendor's server meets a browser: its CORS rules, its key check, its model list and its routes.
import * as anthropic from "./formats/anthropic.mjs";
import * as chat from "./formats/chat.mjs";
import * as gemini from "./formats/gemini.mjs";
import * as ollama from "./formats/ollama.mjs";
import * as responses from "./formats/responses.mjs";
import { demand, Refusal } from "./formats/rules.mjs";

export const FORMATS = { anthropic, chat, gemini, ollama, responses };

const bearer = (headers) => headers.authorization?.replace(/^Bearer /, "");
const list = (extra) => (setup) => ({
  object: "list",
  data: setup.models.map((id) => ({ id, object: "model", ...extra?.(setup) })),
});

/** What a row below may change. `lookups` are the routes that spend no tokens. */
const COMPATIBLE = {
  format: "chat",
  models: ["scripted-1"],
  allowHeaders: ["authorization", "content-type"],
  admits: () => true,
  streams: { "/v1/chat/completions": "chat" },
  lookups: { "/v1/models": list() },
  authorize(headers, key) {
    if (bearer(headers) !== key) throw new Refusal(`Incorrect API key provided: ${bearer(headers)}.`, 401);
  },
};
const LOCAL = { ...COMPATIBLE, local: true, authorize() {} };

function ollamaModel({ capabilities, window }, name) {
  return { name, model: name, capabilities, context_length: window, details: { family: "scripted" } };
}

function anthropicModel({ window, capabilities }, id) {
  const [yes, no] = [{ supported: true }, { supported: false }];
  return {
    type: "model",
    id,
    max_input_tokens: window,
    max_tokens: 64000,
    capabilities: {
      image_input: capabilities.includes("vision") ? yes : no,
      effort: { ...yes, low: yes, medium: yes, high: yes },
      thinking: { ...yes, types: { adaptive: yes, enabled: no } },
    },
  };
}

export const VENDORS = {
  ollama: {
    ...LOCAL,
    format: "ollama",
    models: ["scripted:1b"],
    allowHeaders: ["authorization", "content-type", "user-agent", "accept", "x-requested-with"],
    admits: (origin) => /^https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?$/.test(origin),
    streams: { ...LOCAL.streams, "/api/chat": "ollama" },
    lookups: {
      ...LOCAL.lookups,
      "/api/version": () => ({ version: "0.24.0" }),
      "/api/ps": () => ({ models: [] }),
      "/api/tags": (setup) => ({ models: setup.models.map((name) => ollamaModel(setup, name)) }),
      "/api/show": ({ models, capabilities, window }, { model }) => {
        if (!models.includes(model)) throw new Refusal(`model '${model}' not found`, 404);
        return { capabilities, model_info: { "general.architecture": "scripted", "scripted.context_length": window } };
      },
    },
  },
  vllm: { ...LOCAL, lookups: { "/v1/models": list(({ window }) => ({ max_model_len: window })) } },
  llamacpp: {
    ...LOCAL,
    lookups: { "/v1/models": list(({ window }) => ({ meta: { n_ctx: window, n_ctx_train: window * 4 } })) },
  },
  anthropic: {
    ...COMPATIBLE,
    format: "anthropic",
    models: ["claude-scripted"],
    allowHeaders: [
      ...COMPATIBLE.allowHeaders,
      ...["x-api-key", "anthropic-version", "anthropic-beta", "anthropic-dangerous-direct-browser-access"],
      "anthropic-workspace-id",
    ],
    streams: { "/v1/messages": "anthropic" },
    lookups: {
      "/v1/models": (setup) => ({ data: setup.models.map((id) => anthropicModel(setup, id)), has_more: false }),
    },
    authorize(headers, key, _route, { workspace }) {
      if (headers.origin && headers["anthropic-dangerous-direct-browser-access"] !== "true") {
        throw new Refusal("CORS requests must set 'anthropic-dangerous-direct-browser-access' header", 401);
      }
      if ((headers["x-api-key"] ?? bearer(headers)) !== key) throw new Refusal("invalid x-api-key", 401);
      demand(["2023-06-01", "2026-10-21"].includes(headers["anthropic-version"]), "anthropic-version is required");
      demand(
        headers["anthropic-workspace-id"] === workspace,
        "anthropic-workspace-id is required when authenticating with an identity-linked API key",
      );
    },
  },
  google: {
    ...COMPATIBLE,
    format: "gemini",
    models: ["gemini-3-scripted"],
    allowHeaders: ["x-goog-api-key", "content-type"],
    streams: { "/v1beta/models/{model}:streamGenerateContent": "gemini" },
    lookups: {
      "/v1beta/models": ({ models, window }) => ({
        models: models.map((id) => ({
          name: `models/${id}`,
          inputTokenLimit: window,
          outputTokenLimit: 65536,
          supportedGenerationMethods: ["generateContent"],
          thinking: true,
        })),
      }),
    },
    authorize(headers, key) {
      if (headers["x-goog-api-key"] === key) return;
      const { error } = gemini.error(400, "API key not valid. Please pass a valid API key.");
      const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "API_KEY_INVALID" }];
      throw new Refusal(error.message, 400, { error: { ...error, details } });
    },
  },
  openai: {
    ...COMPATIBLE,
    format: "responses",
    models: ["gpt-6-scripted"],
    streams: { ...COMPATIBLE.streams, "/v1/responses": "responses" },
  },
  xai: {
    ...COMPATIBLE,
    models: ["grok-scripted"],
    streams: { ...COMPATIBLE.streams, "/v1/responses": "responses" },
    exposeHeaders: "*",
    authorize(headers, key) {
      const error = `Incorrect API key provided: ${bearer(headers)}.`;
      if (bearer(headers) !== key) throw new Refusal(error, 400, { code: "invalid-argument", error });
    },
  },
  openrouter: {
    ...COMPATIBLE,
    models: ["vendor/scripted"],
    allowHeaders: [...COMPATIBLE.allowHeaders, "http-referer", "x-title"],
    lookups: {
      "/v1/models": list(({ window, capabilities }) => ({
        context_length: window,
        supported_parameters: ["tools", "reasoning"],
        architecture: { input_modalities: capabilities.includes("vision") ? ["text", "image"] : ["text"] },
      })),
      "/v1/key": () => ({ data: { label: "scripted" } }),
    },
    authorize(headers, key, route) {
      if (route !== "/v1/models" && bearer(headers) !== key) throw new Refusal("No auth credentials found", 401);
    },
  },
  kimi: { ...COMPATIBLE, models: ["kimi-scripted"] },
  gateway: { ...COMPATIBLE, exposeHeaders: "retry-after" },
};
