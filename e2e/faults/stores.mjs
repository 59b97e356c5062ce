// The browser's two stores fail, fill up, are cleared or are damaged.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { open } from "../lib/index.mjs";
import { assertSound, noise, readAll, withoutIndexedDB } from "./job.mjs";

const FILES = { "a.txt": "the first file", "src/b.txt": "the second file" };
const hex = (label, bytes) => noise(label, bytes).toString("hex");

async function openWithFiles(t, options) {
  const tab = await open({ provider: "vllm", ...options });
  t.after(() => tab.close());
  await fill(tab);
  return tab;
}

/** The files, and two chats, of which the second stays on screen. */
async function fill(tab) {
  await tab.write(FILES);
  await tab.send("Remember the word otter.", ["I shall."]);
  await tab.send("/new second");
  await tab.send("Remember the word heron.", ["I will."]);
}

async function assertAllThere(tab, files = FILES) {
  assert.deepEqual(await readAll(tab), files);
  await assertSound(tab);
  assert.match(tab.model.last.messages[0].text, /heron/);
  tab.model.script(["Otter."]);
  assert.ok((await tab.page.evaluate(() => buttercup.send("Which word?", { chat: "1" }))).ok);
  assert.match(tab.model.last.messages[0].text, /otter/);
}

/** Runs in the page. From write number `at` on, each write to either store throws; or, unless `lasting`, that one alone. */
export function failWrites({ at, lasting }) {
  window.writes = 0;
  for (const [type, method] of [
    [Storage, "setItem"],
    [IDBObjectStore, "put"],
  ]) {
    const write = type.prototype[method];
    type.prototype[method] = function (...args) {
      if (this.name === "cache") return write.apply(this, args); // no part of a save
      if (++window.writes === at || (lasting && window.writes > at))
        throw new DOMException("disk fault", "UnknownError");
      return write.apply(this, args);
    };
  }
}

/** Runs in the page. Changes the stored bytes that hold `text`, in the places named. */
async function damage({ text, places }) {
  for (const place of places.map((name) => ({ local: App.LocalPlace, database: App.DatabasePlace })[name])) {
    const all = await place.list();
    const objects = await place.read(all);
    const at = objects.findIndex((bytes) => new TextDecoder().decode(bytes).includes(text));
    objects[at][5] ^= 1;
    await place.write({ ids: [all[at]] }, [objects[at]]);
  }
}

function clearDatabase() {
  return new Promise((onsuccess) => Object.assign(indexedDB.deleteDatabase("bc:store"), { onsuccess }));
}

function fillLocalStorage() {
  for (let size = 2 ** 22; size >= 1; size /= 2) {
    try {
      localStorage.setItem(`other page ${size}`, "x".repeat(size));
    } catch {
      // It did not fit; a smaller one may.
    }
  }
}

async function exported(tab, what, pattern) {
  const download = tab.page.waitForEvent("download");
  const { ok, text } = await tab.send(`/export ${what}`);
  assert.ok(ok, text);
  return execFileSync("unzip", ["-p", await (await download).path(), pattern], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

export function stores({ everyNthWrite }) {
  for (const [where, init] of Object.entries({ "both stores": undefined, "localStorage alone": withoutIndexedDB })) {
    test(`a save to ${where} is whole or absent, whichever write fails`, async (t) => {
      const tab = await openWithFiles(t, { init });
      let [files, faults, refused] = [FILES, 0, 0];
      for (let at = 2, reached = true; reached; at += everyNthWrite) {
        const [nth, lasting] = [at >> 1, at % 2 === 0];
        await tab.page.evaluate(failWrites, { at: nth, lasting });
        const changes = { "src/b.txt": `changed ${at}`, "src/new.txt": `new ${at}` };
        await tab.write(changes).then(
          () => (files = { ...files, ...changes }),
          ({ message }) => assert.match(message, /not saved: disk fault/, `refusal ${++refused}`),
        );
        if ((reached = (await tab.page.evaluate(() => window.writes)) >= nth)) faults++;
        assert.deepEqual(await readAll(tab), files);
        await tab.reload();
        await assertAllThere(tab, files);
      }
      assert.ok(refused > 0);
      t.diagnostic(`${faults} faults; ${refused} saves refused`);
    });
  }

  test("with both stores full a save is refused, export works, and deleting makes room", async (t) => {
    const tab = await open({ configure: false, init: withoutIndexedDBOnce });
    t.after(() => tab.close());
    const session = await tab.context.newCDPSession(tab.page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(tab.url).origin, quotaSize: 2 ** 21 });
    await tab.reload();
    await tab.configure(tab.model.settings("vllm"));
    await fill(tab);
    await tab.page.evaluate(fillLocalStorage);
    const files = { ...FILES };
    for (let bytes = 2 ** 18, n = 0; bytes > 16; n++) {
      assert.ok(n < 200, "the stores never filled");
      const file = { [`fill/${n}.txt`]: hex(n, bytes) };
      await tab.write(file).then(
        () => Object.assign(files, file),
        ({ message }) => ((bytes /= 4), assert.match(message, /storage is full/)),
      );
    }
    await tab.reload();
    assert.deepEqual(await readAll(tab), files);
    assert.equal(await exported(tab, "zip", "fill/0.txt"), files["fill/0.txt"]);
    assert.match(await exported(tab, "backup", "*"), /^(?=[^]*heron)(?=[^]*otter)/);

    await tab.page.evaluate(() => App.Bridge.command("files.delete", { path: "fill" }));
    await tab.type("/storage free");
    await tab.button("FREE").click();
    assert.equal((await tab.done()).ok, true);
    const more = { "more.txt": hex("more", 2 ** 18) };
    await tab.write(more);
    await tab.reload();
    await assertAllThere(tab, { ...FILES, ...more });
  });

  test("without IndexedDB the page says so, and works", async (t) => {
    const tab = await openWithFiles(t, { init: withoutIndexedDB });
    await tab.reload();
    await tab.page.getByText("IndexedDB is not available").waitFor();
    await assertAllThere(tab);
  });

  test("one tab meets each kind of loss in turn", async (t) => {
    const tab = await openWithFiles(t);

    await t.test("localStorage is cleared, and then IndexedDB: each is refilled from the other", async () => {
      for (const clear of [() => localStorage.clear(), clearDatabase]) {
        await tab.page.evaluate(clear);
        await tab.reload();
        await assertAllThere(tab);
      }
    });

    await t.test("a store that is cleared under a running page is refilled too", async () => {
      for (const clear of [() => localStorage.clear(), clearDatabase, () => localStorage.clear()]) {
        await tab.page.evaluate(clear);
        await assertSound(tab);
      }
      await tab.reload();
      await assertAllThere(tab);
    });

    await t.test("an object that is damaged in one store is read from the other", async () => {
      await tab.page.evaluate(damage, { text: FILES["a.txt"], places: ["local"] });
      await tab.page.evaluate(damage, { text: 'Remember the word heron."}', places: ["database"] });
      await tab.reload();
      await assertAllThere(tab);
    });

    await t.test("an object that is damaged in both is named, the rest opens, and importing mends it", async () => {
      await tab.page.evaluate(damage, { text: FILES["src/b.txt"], places: ["local", "database"] });
      await tab.reload();
      await assert.rejects(tab.read("src/b.txt"), /src\/b\.txt cannot be read: .* damaged/);
      assert.match((await tab.send("/storage check")).text, /Damaged:\n.*src\/b\.txt/);
      assert.match((await tab.runTool("read", { path: "src/b.txt" })).text, /damaged/);
      assert.equal(await exported(tab, "zip", "*"), FILES["a.txt"]);
      await tab.write(FILES);
      await assertAllThere(tab);
    });

    await t.test("data of a newer version is refused and left untouched", async () => {
      const stored = () => tab.page.evaluate(() => ({ ...localStorage }));
      await tab.page.evaluate(() => localStorage.setItem("bc:root", '{"format":99}'));
      const before = await stored();
      await assert.rejects(tab.reload(), /newer ButterCup/);
      assert.match(await tab.page.innerText("#banner"), /newer ButterCup/);
      assert.deepEqual(await stored(), before);
    });
  });

  test("the browser is asked to keep the data, once there is some", async (t) => {
    const init = () => (navigator.storage.persist = async () => (window.asked = (window.asked ?? 0) + 1));
    const tab = await open({ init, configure: false });
    t.after(() => tab.close());
    assert.equal(await tab.page.evaluate(() => window.asked), undefined);
    await tab.write(FILES);
    assert.equal(await tab.page.evaluate(() => window.asked), 1);
  });
}

/** Chromium remembers a site's room when IndexedDB is first used, so the quota must be set before that. */
function withoutIndexedDBOnce() {
  if (!sessionStorage.loaded) Object.defineProperty(window, "indexedDB", { value: undefined });
  sessionStorage.loaded = true;
}
