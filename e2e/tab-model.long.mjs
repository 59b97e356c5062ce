// Provider `tab` with the real llama.cpp, and a model that is too small to know anything. tab-model-real.long.mjs has a real one.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeAll, open } from "./lib/browser.mjs";
import { alphabetModel } from "./lib/gguf.mjs";

after(closeAll);

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";
const OFFERED = "Qwen3-0.6B-Q8_0.gguf";

async function openOnKeys(options) {
  const tab = await open({ configure: false, ...options });
  await tab.page.selectOption("#provider", "tab");
  return tab;
}

/** Picks a file, and resolves to what KEYS then says. */
async function pick({ page }, name, buffer) {
  await page.setInputFiles("#model-file", { name, buffer, mimeType: "application/octet-stream" });
  return page.locator("#check", { hasText: name }).textContent();
}

async function press(tab, label, name) {
  await tab.page.getByRole("tab", { name: "KEYS" }).click();
  await tab.page.getByRole("button", { name: new RegExp(`^${label}.*: ${name}`) }).click();
}

const row = ({ page }, name, text) => page.locator("#tab-model-list li", { hasText: name }).getByText(text).waitFor();
const lastStatus = async (tab) => (await tab.events("status")).at(-1);

test("from disk and offline, a picked model answers, reuses its cache, stops, and can be kept", async () => {
  const tab = await openOnKeys({ from: "disk", context: { offline: true } });
  assert.match(await pick(tab, "abc.gguf", alphabetModel()), /is ready to load, with a window of 8,192 tokens/);
  assert.ok(!tab.requests.some((url) => url.endsWith("build/llama.js")), "llama.cpp waits for the first message");
  await tab.configure({ guidance: "off" });
  assert.deepEqual(await tab.send("Recite!"), { ok: true, text: ALPHABET });
  assert.match(await tab.page.textContent("#status-activity"), /^[\d.]+ tokens\/s$/);
  assert.deepEqual(await tab.send("Again!"), { ok: true, text: ALPHABET });
  const { input, cached } = await lastStatus(tab);
  assert.ok(input - cached < 60 && cached > 500, `${cached} of ${input} tokens came from the cache`);

  await press(tab, "KEEP A COPY", "abc.gguf");
  await row(tab, "abc.gguf", "kept in this browser");
  await pick(tab, "abc.gguf", alphabetModel({ endless: true })); // the copy is not of this file
  await row(tab, "abc.gguf", "on your disk");
  await pick(tab, "endless.gguf", alphabetModel({ endless: true }));
  await tab.configure({ recoveries: false });
  await tab.type("Go on!");
  await tab.page.getByText(ALPHABET + "abc").waitFor();
  await tab.button("STOP").click();
  assert.match((await tab.done()).text, /stopped/i);

  await tab.reload();
  await tab.page.locator("#check", { hasText: "endless.gguf is not in this tab" }).waitFor({ state: "attached" });
  await press(tab, "USE", "abc.gguf");
  await tab.lamp("ready");
  await tab.send("/new");
  assert.deepEqual(await tab.send("Recite!"), { ok: true, text: ALPHABET });
  assert.match((await tab.send("x ".repeat(9000))).text, /window|too long/i);
  await press(tab, "REMOVE", "abc.gguf");
  await tab.lamp("notready");
  assert.deepEqual([tab.errors, tab.strayRequests()], [[], []]);
});

test("a file that cannot run says why, and the next one runs", async () => {
  const tab = await openOnKeys();
  const good = alphabetModel();
  const withValues = (metadata) => alphabetModel({ metadata });
  for (const [name, bytes, cause] of [
    ["page.gguf", Buffer.from("<!doctype html><title>Sign in</title>"), /is not a GGUF file/],
    ["empty.gguf", Buffer.alloc(0), /is not a GGUF file/],
    ["header.gguf", good.subarray(0, 2000), /is cut short/],
    ["tail.gguf", good.subarray(0, -8000), /is cut short: it has/],
    ["base.gguf", withValues({ "tokenizer.chat_template": undefined }), /has no chat template/],
    ["deep.gguf", withValues({ "llama.block_count": 100_000 }), /too large for this device's memory/],
  ]) {
    assert.match(await pick(tab, name, bytes), cause);
  }
  await pick(tab, "new.gguf", withValues({ "general.architecture": "novel" }));
  assert.match((await tab.send("Recite!")).text, /new.gguf could not be loaded: .*unknown model architecture: 'novel'/);
  await pick(tab, "abc.gguf", good);
  await tab.configure({ guidance: "off" });
  assert.deepEqual(await tab.send("Recite!"), { ok: true, text: ALPHABET });
  assert.deepEqual(tab.errors, []);
});

test("a download that breaks off goes on from its last part after a reload, and gives way to the user's work", async () => {
  const PART = 8 << 20;
  const file = alphabetModel({
    metadata: Object.fromEntries(Array.from({ length: 48 }, (_, n) => [`filler.${n}`, " ".repeat(200_000)])),
  });
  const tab = await openOnKeys();
  const ranges = [];
  await tab.context.route("https://huggingface.co/**", (route) => {
    const { range } = route.request().headers();
    const from = Number(/\d+/.exec(range ?? "0")[0]);
    const body = ranges.push(range) === 1 ? file.subarray(0, PART + 5e5) : file.subarray(from);
    const headers = { "Access-Control-Allow-Origin": "*", "Content-Length": `${file.length - from}` };
    return route.fulfill({ status: range ? 206 : 200, headers, body });
  });
  await row(tab, OFFERED, "DOWNLOAD 609.8 MB");
  assert.deepEqual(ranges, []);
  await press(tab, "DOWNLOAD", OFFERED);
  await row(tab, OFFERED, "The download from huggingface.co stopped");
  await tab.reload();
  await tab.page.selectOption("#provider", "tab");
  await press(tab, "RESUME", OFFERED);
  await press(tab, "USE", OFFERED);
  await tab.lamp("ready");
  assert.equal(ranges.length, 2);
  assert.ok(Number(/^bytes=(\d+)-$/.exec(ranges[1])[1]) >= PART);
  await tab.configure({ guidance: "off" });
  assert.deepEqual(await tab.send("Recite!"), { ok: true, text: ALPHABET });

  await tab.page.evaluate(() => App.DatabasePlace.cacheClear()); // as a save does that finds no room
  assert.match((await tab.send("Again!")).text, /is not in this browser. Download it on KEYS/);
});
