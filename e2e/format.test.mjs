// Data that an earlier ButterCup stored opens whole. e2e/faults/fixture.mjs says what the fixture holds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { noise } from "./faults/job.mjs";
import { address, browser, ROOT, startModel, Tab } from "./lib/index.mjs";

const stored = JSON.parse(readFileSync(join(ROOT, "e2e/testdata/stored/format-1.json"), "utf8"));

/** Runs on the page's origin, and uses none of the page's code, which may have changed since. */
async function restore({ local, database }) {
  Object.assign(localStorage, local);
  if (!database) return;
  const request = indexedDB.open("bc:store", 1);
  request.onupgradeneeded = () => {
    const [meta, objects] = ["meta", "objects", "cache"].map((name) => request.result.createObjectStore(name));
    meta.put(database.meta.root, "root");
    for (const [id, bytes] of Object.entries(database.objects)) objects.put(Uint8Array.fromBase64(bytes), id);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}

async function openStored(t, stores) {
  const [page, model, url] = await Promise.all([(await browser()).newPage(), startModel(), address("localhost")]);
  t.after(() => (model.close(), page.close()));
  page.setDefaultTimeout(60_000);
  await page.goto(`${url}css/theme.css`);
  await page.evaluate(restore, stores);
  await page.goto(url);
  const tab = new Tab(page, model, url);
  await tab.ready();
  return tab;
}

async function assertTextIsWhole(tab) {
  const { page, model } = tab;
  assert.equal(await page.inputValue("#base-url"), "https://models.test");
  assert.equal(await page.inputValue('[name="maxSteps"]'), "77");
  assert.equal((await tab.list()).length, 44);
  const texts = await Promise.all(
    ["notes/é.txt", "long.txt", "count.txt", "many/39.txt"].map((path) => tab.read(path)),
  );
  assert.deepEqual(texts, ["héllo\r\n", "A line that deflates.\n".repeat(500), "012345678", "1"]);
  assert.equal(await page.locator('#transcript .card[data-state="done"]').count(), 9);
  assert.equal(await page.textContent("#transcript .assistant strong"), "Counted.");

  assert.match((await tab.send("/redo")).text, /Tidy up.*removed long\.txt/);
  assert.match((await tab.send("/undo")).text, /added long\.txt/);
  await tab.configure(model.settings("anthropic"));
  assert.deepEqual(await tab.send("Go on", ["Gladly."]), { ok: true, text: "Gladly." });
  assert.match(JSON.stringify(model.last.messages), /The digits were written.*A grey square/);
  await tab.send("/workspace switch second");
  assert.equal(await tab.read("other.txt"), "elsewhere");
  await tab.send("/workspace switch main");
}

for (const [name, stores] of Object.entries({ "both stores": stored, "IndexedDB alone": { ...stored, local: {} } })) {
  test(`format 1 opens whole from ${name}`, async (t) => {
    const tab = await openStored(t, stores);
    const hasKey = /saved/.test(await tab.page.getAttribute("#api-key", "placeholder"));
    assert.equal(hasKey, stores === stored, "keys are in localStorage alone");
    assert.match((await tab.send("/storage check")).text, /45 files .* 2 workspaces\. Nothing is damaged/);
    await assertTextIsWhole(tab);
    assert.deepEqual(await tab.page.evaluate(async () => [...(await buttercup.files.bytes("raw.bin"))]), [0, 255, 128]);
    assert.equal(tab.model.last.messages.flatMap(({ images }) => images).length, 1);
  });
}

test("format 1 opens from localStorage alone, and names what only IndexedDB held", async (t) => {
  const tab = await openStored(t, { local: stored.local });
  assert.match((await tab.send("/storage check")).text, /Damaged:\n.*raw\.bin.*\n.*1 of the conversation's/);
  await assertTextIsWhole(tab);
});

test("bytes of any length come back from localStorage's characters, none of which is a surrogate", () => {
  const source = readFileSync(join(ROOT, "js/storage/local.js"), "utf8");
  const { pack, unpack } = runInNewContext(`${source}; App.LocalPlace`, {
    App: {},
    TextDecoder,
    Uint8Array,
    Uint16Array,
  });
  for (let length = 0; length < 500; length++) {
    for (const bytes of [noise(length, length), Buffer.alloc(length), Buffer.alloc(length, 255)]) {
      assert.match(pack(bytes), /^[\u0100-\u80ff]+$/);
      assert.deepEqual(Buffer.from(unpack(pack(bytes))), bytes);
    }
  }
});
