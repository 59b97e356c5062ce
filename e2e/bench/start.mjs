// From opening the single file on disk until it is ready. The browser is started afresh each time, so that
// nothing is compiled already and storage is read from the disk.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { compress } from "../../scripts/pack.mjs";
import { ROOT, run } from "../../scripts/command.mjs";
import { address, temporaryFolder } from "../lib/browser.mjs";
import { importFiles, openPage, processorTime, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave, ms, note, verdict } from "./lib/measure.mjs";
import { says, startServer, writes } from "./lib/server.mjs";
import { GO_ROOT, sourceBatches } from "./lib/sources.mjs";

/** Packed as ButterCup's modules are, but run in the page itself, with no worker, storage or interface. */
async function floorPage() {
  const [module, page] = ["floor.wasm", "floor.html"].map((name) => join(temporaryFolder(), name));
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  run("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", module, "./e2e/bench/testdata/floor"], { cwd: ROOT, env });
  writeFileSync(
    page,
    `<!doctype html><p>Go</p><script>${readFileSync(join(GO_ROOT, "lib/wasm/wasm_exec.js"))}</script>
    <script type="text/plain" id="packed">${(await compress(readFileSync(module))).toString("base64")}</script>
    <script>
      window.buttercup = { ready: new Promise((resolve) => (window.started = resolve)) };
      const bytes = new Response(Uint8Array.fromBase64(packed.text)).body.pipeThrough(new DecompressionStream("gzip"));
      const [go, response] = [new Go(), new Response(bytes, { headers: { "Content-Type": "application/wasm" } })];
      WebAssembly.instantiateStreaming(response, go.importObject).then(({ instance }) => go.run(instance));
    </script>`,
  );
  return pathToFileURL(page).href;
}

function noteReady() {
  let api;
  const set = (value) => (window.readyAt = (api = value).ready.then(() => performance.now()));
  Object.defineProperty(window, "buttercup", { get: () => api, set });
}

/** Also notes when the chat's last reply has been painted, with a prompt that has the focus and heeds Enter. */
const noteShown = `(${noteReady})(); (${() => {
  window.shownAt = new Promise((resolve) => {
    requestAnimationFrame(function look() {
      const last = [...document.querySelectorAll("#items .assistant")].at(-1);
      const takesText = document.activeElement?.id === "prompt" && document.activeElement.onkeydown;
      if (!takesText || last?.textContent.trim() !== "Done.") return requestAnimationFrame(look);
      scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" }); // the task after this frame
    });
  });
}})()`;

/** A page that is left open for a moment stores the unpacked core and a copy of its chat. */
const linger = () => sleep(3000);

function start(url, profile, files) {
  return withBrowser(async (browser) => {
    const before = await processorTime(browser);
    const page = await openPage(browser, url, { init: files ? noteShown : noteReady, unwatched: true });
    const time = await page.evaluate(() => window.readyAt);
    const processor = (await processorTime(browser)) - before;
    await page.evaluate(() => window.painted());
    const paint = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
    if (files) assert.equal((await page.evaluate(() => buttercup.files.list())).length, files);
    return { time, paint, processor, shown: await page.evaluate(() => window.shownAt ?? 0) };
  }, profile);
}

/** Stores 20 MB of source and a conversation of 50 steps, and resolves to the number of files. */
async function fill(browser, url) {
  const [page, model] = [await openPage(browser, url), await startServer()];
  await page.evaluate((all) => buttercup.configure(all), { ...model.settings, maxSteps: 51 });
  let megabytes = 0;
  for (const batch of sourceBatches(2 ** 20)) {
    await importFiles(page, batch);
    if (++megabytes === 20) break;
  }
  model.script([...Array.from({ length: 50 }, (_, n) => writes(n)), says(["Done."])]);
  await timeLine(page, "Go.");
  await linger();
  return (await page.evaluate(() => buttercup.files.list())).length;
}

const [url, floorURL] = [await address("single-disk"), await floorPage()];
const [emptyProfile, fullProfile] = [temporaryFolder(), temporaryFolder()];
const files = await withBrowser((browser) => fill(browser, url), fullProfile);
await withBrowser(
  (browser) =>
    openPage(browser, url)
      .then((page) => page.evaluate(() => buttercup.ready))
      .then(linger),
  emptyProfile,
);
const { floor, empty, full, first } = await interleave({
  floor: () => start(floorURL, emptyProfile),
  empty: () => start(url, emptyProfile),
  full: () => start(url, fullProfile, files),
  first: () => start(url, temporaryFolder()),
});
heading("Start until ready, from disk, in a browser that has just started");
compare(["empty", empty.time], ["a Go page that only links JSON, regexp and ZIP", floor.time], 2.5);
verdict(`painted at ${ms(empty.paint)}, before it is ready`, empty.paint < empty.time);
compare([`with 20 MB in ${files} files`, full.time], ["empty", empty.time], 1.2);
compare(["there, until the last chat is shown and takes text", full.shown], ["the Go page", floor.time], 1);
note(
  `the first start ever, which unpacks the core: ${ms(first.time)}, ${(first.time / floor.time).toFixed(2)} times the Go page`,
);
note(`processor time: the Go page ${ms(floor.processor)}, empty ${ms(empty.processor)}, full ${ms(full.processor)}`);
