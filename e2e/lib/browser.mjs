// Opens the built page in real Chromium, beside a scripted model. Run `make` first.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { ROOT } from "../../scripts/command.mjs";
import { fold } from "../../scripts/fold.mjs";
import { findChromium } from "../../scripts/install.mjs";
import { serve } from "../../scripts/serve.mjs";
import { call, startModel } from "./model.mjs";

export { ROOT };

/** No name but this computer's resolves, so that neither the page nor the browser can reach the internet. */
export const CHROMIUM_FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
  "--disable-quic",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", // they cost each window a second
];

/** An https site that is not on this computer. The harness answers for it inside the browser. */
const PUBLIC_PAGE = "https://pages.test/buttercup/";
/** The ways of opening the page that a slow suite goes through: all under `make test-all`, otherwise the first. */
export const ways = (...all) => (process.env.BUTTERCUP_ALL ? all : all.slice(0, 1));

const TIMEOUT = 60_000;
/** Without a graphics card, a pulsing lamp costs more than the work that it stands for. */
const CONTEXT = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };
/** A short test is over before most optimised WebAssembly would run. Benchmarks, faults and `make test-all` optimise as usual. */
const OPTIMISE_LATE =
  process.env.NODE_TEST_CONTEXT && !process.env.BUTTERCUP_ALL ? ["--js-flags=--wasm-tiering-budget=500000000"] : [];
const cleanups = [];
const withProfiles = [];
let launched;

/** The browser that a test file shares. The first call may name one more host for it to reach. */
export function browser(host) {
  const args = CHROMIUM_FLAGS.map((flag) => (host && flag.includes("EXCLUDE") ? `${flag}, EXCLUDE ${host}` : flag));
  launched ??= findChromium().then((executablePath) =>
    chromium.launch({ executablePath, args: [...args, ...OPTIMISE_LATE] }),
  );
  return launched;
}

/** A further browser, with its storage on disk in the folder `profile`. Resolves to its context. */
export async function launchOn(profile) {
  const options = { executablePath: await findChromium(), args: CHROMIUM_FLAGS, ...CONTEXT };
  const context = await chromium.launchPersistentContext(profile, options);
  context.setDefaultTimeout(TIMEOUT);
  withProfiles.push(context);
  return context;
}

/** Closes the browsers, and every server and folder that was made for them. */
export async function closeAll() {
  for (const context of withProfiles.splice(0)) await context.close();
  await (await launched)?.close();
  launched = undefined;
  for (const cleanup of cleanups.splice(0)) cleanup();
}

/** A new empty folder, which closeAll removes. */
export function temporaryFolder(prefix = "buttercup test ") {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Serves one page under a sub-path and nothing beside it, as a project site on GitHub Pages would. */
export async function servePage(html) {
  const server = createServer(({ url }, response) => {
    if (url.split("?")[0] !== "/some/project/") response.writeHead(404).end();
    else response.writeHead(200, { "Content-Type": "text/html" }).end(html);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanups.push(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}/some/project/`;
}

async function serveFolder(options) {
  const { url, close } = await serve(ROOT, 0, options);
  cleanups.push(close);
  return `${url}/`;
}

const ADDRESSES = {
  disk: async () => pathToFileURL(join(ROOT, "index.html")).href,
  localhost: () => serveFolder({ installable: process.env.BUTTERCUP_INSTALLED === "1" }),
  installed: () => serveFolder({ installable: true }),
  public: async () => PUBLIC_PAGE,
  single: async () => servePage(await fold(ROOT)),
  async "single-disk"() {
    const path = join(temporaryFolder(), "buttercup.html");
    writeFileSync(path, await fold(ROOT));
    return pathToFileURL(path).href;
  },
};

/**
 * Where the page is, for one way of opening it: "localhost", "installed", "disk", "single", "single-disk" or "public".
 * Only "installed", which is what `make run` serves, is isolated and has the service worker, which stores 20 MB.
 */
export function address(from) {
  assert.ok(existsSync(join(ROOT, "build/core.js")), "The page is not built. Run make.");
  return ADDRESSES[from]();
}

/** Runs in the page before its scripts. It listens from the moment that `buttercup` exists, to miss no event. */
export function recordEvents() {
  if (window !== top) return;
  window.recordedEvents = [];
  let api;
  const set = (value) => (api = value).on((event) => window.recordedEvents.push(event));
  Object.defineProperty(window, "buttercup", { configurable: true, get: () => api, set });
}

/**
 * Opens ButterCup with empty storage and, unless `configure` is false, points it at a scripted model.
 *
 * @param options.from see `address`
 * @param options.url the address of another built page, in place of `from`
 * @param options.provider the vendor that the model plays
 * @param options.settings further settings
 * @param options.model a model to share, or the options of a new one
 * @param options.query such as "?theme=dark"
 * @param options.init a function to run in the page before its scripts
 * @param options.context Playwright's context options: viewport, colorScheme…
 */
export async function open({ from = "localhost", provider, settings, configure = true, ...options } = {}) {
  const model = options.model?.url ? options.model : await startModel(options.model);
  if (model !== options.model) cleanups.push(() => model.close());
  const context = await (await browser()).newContext({ ...CONTEXT, ...options.context });
  context.setDefaultTimeout(TIMEOUT);
  await context.addInitScript(recordEvents);
  if (options.init) await context.addInitScript(options.init);
  if (from === "public") {
    await context.route(PUBLIC_PAGE, async (route) =>
      route.fulfill({ contentType: "text/html", body: await fold(ROOT) }),
    );
  }
  const tab = new Tab(await context.newPage(), model, options.url ?? (await address(from)));
  await tab.page.goto(tab.url + (options.query ?? ""));
  await tab.ready();
  if (configure) await tab.configure({ ...model.settings(provider), ...settings });
  return tab;
}

/** Opens ButterCup on a real endpoint, with the network tools off. `ready` is what KEYS says of it. */
export async function openReal(settings, url) {
  await browser(new URL(settings.baseUrl).hostname);
  const tab = await open({ url, model: { url: settings.baseUrl }, configure: false });
  return { tab, ready: await tab.configure({ network: "off", ...settings }) };
}

/** One open page. */
export class Tab {
  /** The page's uncaught errors. */
  errors = [];
  /** The address of every request by the page, its workers and its frames. */
  requests = [];
  #ended = 0;

  constructor(page, model, url) {
    Object.assign(this, { page, model, url, context: page.context() });
    page.on("pageerror", (error) => this.errors.push(error.stack || error.message));
    this.context.on("request", (request) => this.requests.push(request.url()));
  }

  async ready() {
    await this.page.evaluate(async () => void (await buttercup.ready));
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Changes settings, and fails unless the endpoint passes its check. */
  async configure(settings) {
    const { ok, text } = await this.page.evaluate((settings) => buttercup.configure(settings), settings);
    assert.ok(ok, text);
    return text;
  }

  /** Sends a line, to be answered by `turns` if given. Resolves to {ok, text} when it is done. */
  send(line, turns) {
    if (turns) this.model.script(turns);
    return this.page.evaluate((line) => buttercup.send(line), line);
  }

  /** Types a line into the prompt and presses Enter, as a person would. `done` waits for its end. */
  async type(line, turns) {
    if (turns) this.model.script(turns);
    this.#ended = (await this.events("done")).length;
    await this.page.fill("#prompt", line);
    await this.page.press("#prompt", "Enter");
  }

  /** Waits for the next line to end, counting from the last `type`. Resolves to {ok, text}. */
  async done() {
    const nth = (n) => window.recordedEvents.filter(({ type }) => type === "done")[n];
    const ended = await this.page.waitForFunction(nth, this.#ended++, { polling: 30 }); // by default it asks for frames
    const { ok, text } = await ended.jsonValue();
    return { ok, text };
  }

  /** Fills in KEYS and presses SAVE, as a person would. Resolves to what the panel then says. */
  async saveKeys({ provider, baseUrl, apiKey, model }) {
    const { page } = this;
    await page.getByRole("tab", { name: "KEYS" }).click();
    await page.selectOption("#provider", provider);
    await page.fill("#base-url", baseUrl);
    if (apiKey !== undefined) await page.fill("#api-key", apiKey);
    if (model !== undefined) await page.fill("#model", model);
    const before = (await this.events("lamp")).length;
    await page.click("#save");
    await page.waitForFunction((before) => {
      const lamps = window.recordedEvents.filter(({ type }) => type === "lamp").slice(before);
      return lamps.some(({ state }) => state === "checking") && lamps.at(-1).state !== "checking";
    }, before);
    return page.textContent("#check");
  }

  /** Has the model make one call. Resolves to what the model then got: {text, isError, images}. */
  async runTool(name, args) {
    let got;
    const { ok, text } = await this.send(`Use ${name}.`, [call(name, args), (request) => ((got = request), "Done.")]);
    assert.ok(ok && got, `the result of ${name} did not reach the model: ${text}`);
    return { text: got.results[0].text, isError: got.results[0].isError, images: got.images };
  }

  /** Imports {path: string | Uint8Array}. */
  async write(files) {
    // The driver would send a Buffer as JSON.
    const entries = Object.entries(files).map(([path, data]) => [
      path,
      Buffer.isBuffer(data) ? new Uint8Array(data) : data,
    ]);
    await this.page.evaluate((files) => buttercup.files.write(files), Object.fromEntries(entries));
  }

  read(path) {
    return this.page.evaluate((path) => buttercup.files.read(path), path);
  }

  list() {
    return this.page.evaluate(() => buttercup.files.list());
  }

  /** The events since the page was loaded: all, or those of one type. */
  events(type) {
    return this.page.evaluate((type) => window.recordedEvents.filter((event) => !type || event.type === type), type);
  }

  /** A button, by its exact name. */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits for the lamp to be in one of these states. */
  async lamp(...states) {
    await this.page.waitForSelector(states.map((state) => `#lamp[data-state="${state}"]`).join(), {
      state: "attached",
    });
  }

  /** The requests that went neither to the model nor for the page's own files. */
  strayRequests() {
    const own = [new URL(".", this.url).href, `${this.model.url}/`, "blob:", "data:"];
    return this.requests.filter((url) => !own.some((start) => url.startsWith(start)));
  }

  /** Saves e2e/output/<name>.png, and resolves to its path. */
  async screenshot(name) {
    const path = join(ROOT, "e2e/output", `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  close() {
    return this.context.close();
  }
}
