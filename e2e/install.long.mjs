// The installable page on a site and beside the terminal program, and what must still work once it is isolated.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { fold } from "../scripts/fold.mjs";
import { installable, WORKER } from "../scripts/installable.mjs";
import { MEDIA_TYPES } from "../scripts/media.mjs";
import { react } from "./cdn/apps.mjs";
import { startCdn } from "./cdn/server.mjs";
import { alphabetModel } from "./lib/gguf.mjs";
import { address, browser, launchOn, open, PROVIDERS, ROOT, Tab, temporaryFolder } from "./lib/index.mjs";
import { look, NOTHING, pickModel, saved, serveCopy, stored, version } from "./lib/installed.mjs";
import { png } from "./lib/media.mjs";
import { look as screenshot, runTools } from "./lib/sandbox.mjs";
import { showSession, startServer } from "./lib/served.mjs";
import { build, terminal, until } from "./lib/terminal.mjs";

/** A name for this computer that is secure, and that the page does not take for a developer's. */
const SITE = "pages.localhost";
await browser(SITE);

const single = await fold(ROOT);
const [first, second] = [single, `${single}<!-- second -->`].map((html) => installable(ROOT, html));
const versionOf = (files) => /"version": "(\w+)"/.exec(files[WORKER])[1];
const isolated = ({ page }) => page.evaluate(() => crossOriginIsolated);

async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  t.after(close);
  return { port: server.address().port, close };
}

/** Serves `files` under a sub-path, with the headers of GitHub Pages. */
async function startSite(t, files, host = SITE) {
  const site = { files };
  const { port, close } = await listen(t, ({ url }, response) => {
    const name = url.split("?")[0].replace("/project/", "") || "index.html";
    if (!site.files[name]) return void response.writeHead(404).end();
    const headers = { "Content-Type": MEDIA_TYPES[extname(name)], "Cache-Control": "max-age=600" };
    response.writeHead(200, headers).end(site.files[name]);
  });
  return Object.assign(site, { url: `http://${host}:${port}/project/`, close });
}

async function visit(t, url, options) {
  const tab = await open({ url, configure: false, ...options });
  t.after(() => tab.close());
  return tab;
}

test("after one visit to localhost and with the server stopped, a picked model answers on threads", async (t) => {
  const server = await serveCopy(t);
  const init = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });
  const tab = await visit(t, server.url, { init });
  await saved(tab);
  server.close();
  await tab.reload();
  const file = { name: "abc.gguf", buffer: alphabetModel(), mimeType: "application/octet-stream" };
  assert.match(await pickModel(tab, file), /with 2 threads/);
  await tab.configure({ guidance: "off" });
  assert.deepEqual(await tab.send("Recite!"), { ok: true, text: "abcdefghijklmnopqrstuvwxyz" });
});

test("a site keeps a whole version, refuses half of the next, offers all of it, and starts offline", async (t) => {
  const site = await startSite(t, first);
  const tab = await visit(t, site.url);
  const news = tab.page.locator("#version-news");
  await saved(tab);
  assert.equal(await isolated(tab), false);

  site.files = { ...first, [WORKER]: second[WORKER] };
  await look(tab);
  assert.ok(await news.isHidden());
  site.files = second;
  await tab.reload();
  assert.deepEqual([await version(tab), await isolated(tab)], [versionOf(first), true]);
  await Promise.all([tab.page.waitForEvent("load"), news.getByRole("button", { name: "RELOAD" }).click()]);
  assert.equal(await version(tab), versionOf(second));
  await saved(tab);
  assert.equal((await stored(tab)).caches, 1);

  // Another project of the same owner may delete every cache that it does not know.
  await tab.page.evaluate(async () => caches.delete((await caches.keys())[0]));
  await look(tab);
  site.close();
  await tab.page.goto(`${site.url}index.html?theme=dark`);
  await saved(tab);
  await tab.configure(tab.model.settings());
  assert.match((await tab.runTool("shell", { command: "echo $((6 * 7))" })).text, /42/);
  assert.deepEqual([await news.isHidden(), tab.errors], [true, []]);
});

test("the single file alone installs nothing, and removes what an earlier site left", async (t) => {
  const alone = { "index.html": second["index.html"], "renamed.html": second["index.html"] };
  const site = await startSite(t, alone);
  const tab = await visit(t, `${site.url}renamed.html`);
  assert.deepEqual(tab.requests.filter((url) => url.startsWith("http")).length, 1);
  await tab.page.goto(site.url);
  await look(tab);
  const shown = () => tab.page.locator("link[rel=manifest], #version-news:not([hidden]), #offline-note:not([hidden])");
  assert.deepEqual([await stored(tab), await shown().count(), tab.errors], [NOTHING, 0, []]);

  site.files = first;
  await look(tab);
  assert.equal((await stored(tab)).workers, 1);
  site.files = alone;
  await look(tab);
  assert.deepEqual(await stored(tab), NOTHING);
});

test("Chromium finds the page installable, from `make run` and from a site", async (t) => {
  const context = await launchOn(temporaryFolder()); // a private window installs nothing
  t.after(() => context.close());
  const tab = new Tab(await context.newPage());
  const session = await context.newCDPSession(tab.page);
  const errors = async () => (await session.send("Page.getInstallabilityErrors")).installabilityErrors;
  await tab.page.goto(await address("localhost"));
  assert.equal((await errors())[0].errorId, "no-manifest");
  for (const url of [await address("installed"), (await startSite(t, first, "localhost")).url]) {
    await tab.page.goto(url);
    await saved(tab);
    assert.deepEqual(await errors(), []);
    assert.equal((await session.send("Page.getAppId")).appId, url);
  }
});

for (const withToken of [true, false]) {
  test(`the terminal program takes over the port of an installed page, opened ${withToken ? "with" : "without"} its token`, async (t) => {
    const term = await terminal(t, "openai", build(second["index.html"]));
    await term.ok("new", "s");
    const server = await serveCopy(t);
    const tab = await visit(t, server.url);
    await saved(tab);
    server.close();
    const { url } = await startServer(term, server.port);
    await tab.page.goto(withToken ? url : server.url);
    assert.equal(await version(tab), versionOf(second));
    await until(async () => (await stored(tab)).caches === 0);
    await tab.reload();
    assert.deepEqual([await version(tab), await stored(tab), tab.errors], [versionOf(second), NOTHING, []]);
    if (withToken) await showSession(tab, "s");
  });
}

/** An MCP server with one tool, behind an OAuth server whose sign-in page has one link. */
function guardedServer() {
  return async (request, response) => {
    const origin = `http://${request.headers.host}`;
    const { pathname, searchParams } = new URL(request.url, origin);
    for (const name of ["Allow-Origin", "Allow-Headers", "Allow-Methods", "Expose-Headers"]) {
      response.setHeader(`Access-Control-${name}`, name === "Allow-Headers" ? "*, authorization" : "*");
    }
    const json = (value) => response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(value));
    const body = await text(request);
    if (request.method === "OPTIONS") return response.end();
    if (pathname.includes("protected-resource"))
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname.includes("authorization-server")) {
      const endpoints = ["authorization", "token", "registration"].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ]);
      const supported = { response_types_supported: ["code"], code_challenge_methods_supported: ["S256"] };
      return json({ issuer: origin, ...Object.fromEntries(endpoints), ...supported });
    }
    if (pathname === "/registration") return json({ ...JSON.parse(body), client_id: "page" });
    if (pathname === "/token")
      return json({ access_token: new URLSearchParams(body).get("code"), token_type: "Bearer" });
    if (pathname === "/authorization") {
      const back = `${searchParams.get("redirect_uri")}?code=granted&state=${searchParams.get("state")}`;
      return response.writeHead(200, { "Content-Type": "text/html" }).end(`<a href="${back}">Agree</a>`);
    }
    if (request.headers.authorization !== "Bearer granted")
      return response.writeHead(401, { "WWW-Authenticate": "Bearer" }).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "guarded", version: "1" },
      },
      "tools/list": { tools: [{ name: "greet", inputSchema: { type: "object" } }] },
    }[method];
    json({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "Method not found" } }) });
  };
}

describe("isolated by the worker, with the site stopped", () => {
  const cleanups = [];
  const suite = { after: (cleanup) => cleanups.push(cleanup) };
  let tab;
  before(async () => {
    const [site, cdn] = [await startSite(suite, first), await startCdn()];
    suite.after(cdn.close);
    tab = await visit(suite, site.url, {
      configure: true,
      provider: "openai",
      settings: { ...cdn.settings, network: "on" },
    });
    await saved(tab);
    site.close();
    await tab.reload();
    assert.ok(await isolated(tab));
  });
  after(() => Promise.all(cleanups.map((cleanup) => cleanup())));

  test("a preview runs packages from a CDN", async () => {
    await tab.write(react);
    assert.match((await tab.runTool("preview", { path: "react/index.html" })).text, /No errors\.[^]*Garden of 1/);
    assert.deepEqual((await screenshot(tab, "isolated-react", [390, 10])).colours, ["ffff00"]);
  });

  test("a preview loads a picture, a script and a style sheet from a site that sends no header for it", async (t) => {
    const files = { "/a.png": png(7, 7, [255, 0, 0]), "/a.js": "window.word = 'script'", "/a.css": "p { order: 3 }" };
    const { port } = await listen(t, ({ url }, response) => {
      response.writeHead(200, { "Content-Type": MEDIA_TYPES[extname(url)] }).end(files[url]);
    });
    const other = `http://127.0.0.1:${port}`;
    await tab.write({
      "other.html": `<link rel="stylesheet" href="${other}/a.css"><script src="${other}/a.js"></script><p id="out"></p>
        <img src="${other}/a.png" onload="out.innerHTML = '<b>' + [word, naturalWidth, getComputedStyle(out).order]">`,
    });
    const [, , shown] = await runTools(
      tab,
      ["preview", { path: "other.html" }],
      ["navigate", { action: "wait", selector: "b" }],
      ["navigate", { action: "text" }],
    );
    assert.match(shown, /script,7,3/);
  });

  test("an endless loop in the sandbox does not hold up the page", async () => {
    await tab.type("Loop", [
      { calls: [{ name: "run_js", args: { code: "console.log('in'); for (;;);", timeout_ms: 1500 } }] },
      "Ended.",
    ]);
    assert.deepEqual(await tab.done(), { ok: true, text: "Ended." });
    assert.match(tab.model.last.results[0].text, /^in\b/m);
  });

  test("an MCP server's sign-in comes back from its own tab", async (t) => {
    const { port } = await listen(t, guardedServer());
    const opened = tab.context.waitForEvent("page");
    await tab.type(`/mcp add guarded http://127.0.0.1:${port}/mcp`);
    await tab.page
      .locator("#questions")
      .getByRole("button", { name: /SIGN IN/ })
      .click();
    const popup = await opened;
    await Promise.all([popup.waitForEvent("close"), popup.click("a", { noWaitAfter: true })]);
    await until(async () => /guarded.*1 tool/.test((await tab.send("/mcp")).text));
  });

  test("every vendor and local server answers", async () => {
    tab.model.origins = [new URL(tab.url).origin]; // Ollama admits a site only when told to
    for (const provider of PROVIDERS) {
      await tab.send("/new");
      await tab.configure({ ...tab.model.settings(provider), guidance: "off" });
      assert.deepEqual(await tab.send("Hello", [provider]), { ok: true, text: provider });
    }
    assert.deepEqual(tab.errors, []);
  });
});
