// A model server that answers from a script. It needs no browser; docs/development.md describes it.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { checkTools, demand, parseJSON, Refusal } from "./formats/rules.mjs";
import { FORMATS, VENDORS } from "./vendors.mjs";

export const PROVIDERS = Object.keys(VENDORS);

/** A turn that makes one call. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });

/** Starts a server on a free loopback port. `options` are the fields of ScriptedModel that a test may set. */
export async function startModel(options = {}) {
  const model = Object.assign(new ScriptedModel(), options);
  await model.listen();
  return model;
}

/** Roughly what a vendor would count. */
function countTokens({ system, tools, messages }) {
  const texts = messages.map(({ text, calls }) => [text, calls]);
  const pictures = messages.flatMap(({ images }) => images).length;
  return Math.ceil(JSON.stringify([system, tools, texts]).length / 4) + 1000 * pictures;
}

function sendJSON(response, status, body, headers) {
  response.writeHead(status, { "Content-Type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

class ScriptedModel {
  /** The vendor that answers at `url` itself. Each vendor also answers under `url`/<provider>. */
  provider = "anthropic";
  key = "sk-scripted-0123456789abcdef";
  /** The Anthropic workspace that each request must name, as with a key that is tied to none. */
  workspace = undefined;
  /** Replaces each vendor's model list. */
  models = undefined;
  window = 200_000;
  capabilities = ["completion", "tools", "vision", "thinking"];
  /** Replaces each vendor's rule for origins: a list, which may hold "*". */
  origins = undefined;
  /** Answers every key check and model list in place of the vendor: {status, error} or {status, body}. */
  lookup = undefined;
  /** Drops every request unanswered, which to a page is a server that is not running. */
  down = false;

  /** The accepted requests for a reply, oldest first. */
  requests = [];
  /** Why each request for a reply was refused. The errors that a script asks for are not among them. */
  rejected = [];
  /** Every HTTP request, preflights too: {method, path, headers, text}. */
  traffic = [];

  #server = createServer((request, response) => this.#serve(request, response));
  #news = new EventEmitter();
  #script = [];
  #serial = 0;

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  /** Replaces what is left of the script: by a list of turns, or by a function from each request to its turn. */
  script(turns) {
    this.#script = Array.isArray(turns) ? [...turns] : turns;
  }

  /** The settings that point ButterCup at this server. */
  settings(provider = this.provider) {
    const { local, models } = VENDORS[provider];
    const model = (this.models ?? models)[0] ?? "";
    return { provider, baseUrl: `${this.url}/${provider}`, model, ...(local ? {} : { apiKey: this.key }) };
  }

  get last() {
    return this.requests.at(-1);
  }

  /** Resolves to the next accepted request. */
  async nextRequest() {
    return (await once(this.#news, "request"))[0];
  }

  async #serve(incoming, response) {
    if (this.down) return response.destroy();
    const { method, headers, url: path } = incoming;
    const { pathname } = new URL(path, this.url);
    const named = PROVIDERS.find((provider) => pathname.startsWith(`/${provider}/`));
    const provider = named ?? this.provider;
    const vendor = VENDORS[provider];
    const inPath = /(?<=\/models\/).+(?=:)/.exec(pathname)?.[0];
    const route = pathname.slice(named ? named.length + 1 : 0).replace(/(?<=\/models\/).+(?=:)/, "{model}");
    const format = vendor.streams[route];
    try {
      const text = await readText(incoming);
      this.traffic.push({ method, path, headers, text });
      if (!this.#passesCORS(vendor, incoming, response)) return;
      vendor.authorize(headers, this.key, route, this);
      const body = parseJSON(text);
      if (!format) return this.#lookUp(vendor, route, body, response);
      demand(method === "POST" && body, "The body must be JSON");
      demand(format === "gemini" ? path.includes("alt=sse") : format === "ollama" || body.stream, "Ask for a stream");
      await this.#answer({ provider, format, path, headers, body, model: inPath ?? body.model }, response);
    } catch (fault) {
      if (fault.code === "ECONNRESET") return; // the client went away while it was sending
      const { status = 400, message, body } = fault;
      if (format) this.rejected.push(`${provider}: ${fault instanceof Refusal ? message : fault.stack}`);
      if (response.headersSent) response.destroy();
      else sendJSON(response, status, body ?? FORMATS[format ?? vendor.format].error(status, message));
    }
  }

  /** Answers a preflight or a refused origin itself; the browser enforces the rest. */
  #passesCORS(vendor, { method, headers: { origin } }, response) {
    if (!origin) return true;
    if (!(this.origins ? this.origins.includes(origin) || this.origins.includes("*") : vendor.admits(origin))) {
      response.writeHead(403).end();
      return false;
    }
    response.setHeader("Access-Control-Allow-Origin", origin);
    if (vendor.exposeHeaders) response.setHeader("Access-Control-Expose-Headers", vendor.exposeHeaders);
    if (method !== "OPTIONS") return true;
    response.setHeader("Access-Control-Allow-Methods", "GET, POST");
    response.setHeader("Access-Control-Allow-Headers", vendor.allowHeaders.join(", "));
    response.writeHead(204).end();
    return false;
  }

  #lookUp(vendor, route, body, response) {
    if (this.lookup) throw new Refusal(this.lookup.error, this.lookup.status, this.lookup.body);
    if (!vendor.lookups[route]) throw new Refusal(`No route ${route}`, 404);
    const setup = { models: this.models ?? vendor.models, window: this.window, capabilities: this.capabilities };
    sendJSON(response, 200, vendor.lookups[route](setup, body));
  }

  #accept(request) {
    const format = FORMATS[request.format];
    if (!(this.models ?? VENDORS[request.provider].models).includes(request.model)) {
      throw new Refusal(`model '${request.model}' not found`, 404);
    }
    Object.assign(request, format.read(request.body));
    checkTools(request.tools);
    format.check(request, this);
    request.tokens = countTokens(request);
    const window = request.format === "ollama" ? (request.body.options?.num_ctx ?? 4096) : this.window;
    demand(request.tokens <= window, format.tooLong(request.tokens, window));

    const news = request.messages.slice(request.messages.findLastIndex(({ role }) => role === "assistant") + 1);
    request.results = news.filter(({ role }) => role === "tool");
    request.text = news.flatMap(({ role, text }) => (role === "user" ? text : [])).join("\n");
    request.images = news.flatMap(({ images }) => images);
    this.requests.push(request);
    this.#news.emit("request", request);
  }

  async #nextTurn(request) {
    const entry = Array.isArray(this.#script) ? this.#script.shift() : this.#script;
    const given = await (typeof entry === "function" ? entry(request) : entry);
    demand(given !== undefined, "The script has run out of turns");
    const turn = typeof given === "string" ? { text: given } : given;
    return {
      ...turn,
      serial: ++this.#serial,
      calls: (turn.calls ?? []).map((one) => ({ args: {}, ...one, serial: ++this.#serial })),
      usage: { input: request.tokens, cached: 0, output: Math.ceil(JSON.stringify(turn).length / 4), ...turn.usage },
    };
  }

  async #answer(request, response) {
    request.closed = new Promise((resolve) => response.on("close", resolve));
    this.#accept(request);
    const format = FORMATS[request.format];
    const turn = await this.#nextTurn(request);
    if (turn.status && turn.hang) return response.writeHead(turn.status).write('{"error":');
    if (turn.status && !turn.streamError) {
      return sendJSON(response, turn.status, turn.body ?? format.error(turn.status, turn.error ?? ""), turn.headers);
    }
    response.writeHead(200, { "Content-Type": format.contentType ?? "text/event-stream", ...turn.headers });
    if (turn.raw !== undefined) return response.end(turn.raw);

    const { content, ending } = format.reply(turn, request);
    response.flushHeaders();
    for (const frame of content) response.write(frame);
    await (turn.hang === true ? request.closed : turn.hang);
    if (turn.cut === "reset") response.socket?.end();
    else if (turn.cut) response.end();
    else response.end(turn.streamError ? format.streamError(turn.streamError, turn.status ?? 400) : ending.join(""));
  }
}
