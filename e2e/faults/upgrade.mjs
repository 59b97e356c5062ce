// The first start of this version on what 90acd07 stored is cut short, or its first save fails.
// BUTTERCUP_RELEASED names a checkout of 90acd07 after `make cli`, for the tests that go back to that version.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { address, call, launchOn, startModel, temporaryFolder } from "../lib/index.mjs";
import { assertHeld, expected, prepareTab, start, stored, storedHome, tabWith } from "../stored/open.mjs";
import { readHome, readTab, walkSession, walkTab } from "../stored/read.mjs";
import { fixture, onOrigin, readStores, restoreHome, writeStores } from "../stored/restore.mjs";
import { prepareKill } from "./interruptions.mjs";
import { assertSound, pick } from "./job.mjs";
import { failWrites } from "./stores.mjs";

const RELEASED = process.env.BUTTERCUP_RELEASED;
const needsReleased = { skip: !RELEASED && "BUTTERCUP_RELEASED names no checkout of 90acd07" };
const FILES = ["0.txt", "1.txt", "2.txt"];

/** Makes the first saves, in a workspace of their own, and adds to `confirmed` each that is reported as saved. */
async function saveFirst(tab, confirmed) {
  if (!(await tab.send("/workspace new extra")).ok) return;
  confirmed.push("");
  for (const name of FILES) await tab.write({ [name]: name }).then(() => confirmed.push(name));
}

/** All that was stored is there, with its undo and redo, and so is what has been confirmed since. */
async function assertWhole(tab, confirmed) {
  if ((await tab.send("/workspace switch extra")).ok) {
    for (const name of confirmed.slice(1)) assert.equal(await tab.read(name), name);
  } else assert.deepEqual(confirmed, []);
  await tab.send("/workspace switch main");
  const { held, steps } = expected.tab;
  const found = await readTab(tab);
  delete found.contents.extra;
  for (const list of ["workspaces", "sessions"]) found[list] = found[list].filter(({ name }) => name !== "extra");
  assertHeld({ ...found, history: found.history.slice(0, held.history.length) }, held);
  assert.deepEqual(await walkTab(tab, ["main"]), { main: steps.main });
  await assertSound(tab);
}

/** The formats of the roots in localStorage and in IndexedDB. */
const formats = ({ local, database }) => [local["bc:root"], database.meta.root].map((root) => JSON.parse(root).format);

function browserTests({ browserKills, everyNthWrite }) {
  test("a browser that is killed during the first start or the first saves loses nothing", async (t) => {
    const [original, model, url] = [temporaryFolder(), await startModel(), await address("localhost")];
    t.after(() => model.close());
    let tab = await prepareTab(await launchOn(original), model, url);
    await onOrigin(tab.page, url, writeStores, stored);
    await tab.close();

    const found = [];
    for (let round = 0, startTime = 0; round < browserKills; round++) {
      const [profile, confirmed] = [temporaryFolder(), []];
      cpSync(original, profile, { recursive: true });
      tab = await prepareTab(await launchOn(profile), model, url);
      const kill = await prepareKill(tab);
      // Two kills in three follow one of the writes to storage. The third comes at some time during the start.
      const write = 1 + pick(`write ${round}`, 16);
      await tab.page.addInitScript(announceWrites);
      const written = tab.page.waitForEvent("console", (line) => line.text() === `write ${write}`).catch(() => {});
      const began = performance.now();
      const work = start(tab)
        .then(() => ((startTime = performance.now() - began), saveFirst(tab, confirmed)))
        .catch((error) => assert.match(error.message, /closed|crashed|ERR_ABORTED/));
      await Promise.race([work, round % 3 === 2 ? sleep((startTime * pick(`start ${round}`, 100)) / 100) : written]);
      await kill();
      await work;

      tab = await prepareTab(await launchOn(profile), model, url);
      found.push(`${formats(await onOrigin(tab.page, url, readStores)).join("/")} with ${confirmed.length}`);
      await assertWhole(await start(tab), confirmed);
      await tab.close();
    }
    t.diagnostic(`formats in localStorage/IndexedDB after each kill, with the saves confirmed: ${found.join(", ")}`);
  });

  test("the first save is whole or absent, whichever of its writes fails", async (t) => {
    let faults = 0;
    for (let at = 2, reached = true; reached; at += everyNthWrite) {
      const [tab, confirmed] = [await tabWith(t, stored), []];
      const fault = await tab.page.addInitScript(failWrites, { at: at >> 1, lasting: at % 2 === 0 });
      await start(tab).then(
        async () => (await tab.send("/workspace new extra")).ok && confirmed.push(""),
        ({ message }) => assert.match(message, /disk fault/),
      );
      if ((reached = (await tab.page.evaluate(() => window.writes)) >= at >> 1)) faults++;
      await fault.dispose();
      await assertWhole(await start(tab), confirmed);
      await tab.close();
    }
    assert.ok(faults > 1);
    t.diagnostic(`${faults} faults`);
  });

  test("90acd07 leaves the stores alone once either has the new root", needsReleased, async (t) => {
    const tab = await start(await tabWith(t, stored));
    const confirmed = [];
    await saveFirst(tab, confirmed);
    const saved = await onOrigin(tab.page, tab.url, readStores);
    assert.deepEqual(formats(saved), [2, 2]);
    await tab.page.route("**/released.html", (route) => route.fulfill({ path: join(RELEASED, "docs/index.html") }));
    for (const stores of [saved, { ...saved, local: stored.local }, { ...saved, database: stored.database }]) {
      await onOrigin(tab.page, tab.url, writeStores, stores);
      await tab.page.goto(`${tab.url}released.html`);
      await assert.rejects(tab.ready(), /newer ButterCup/);
      assert.deepEqual(await onOrigin(tab.page, tab.url, readStores), stores);
      tab.errors.length = 0;
      await assertWhole(await start(tab), confirmed);
    }
  });
}

/** Runs in the page. */
function announceWrites() {
  let writes = 0;
  for (const [type, method] of [
    [Storage, "setItem"],
    [IDBObjectStore, "put"],
  ]) {
    const write = type.prototype[method];
    type.prototype[method] = function (...args) {
      if (this.name !== "cache") console.log(`write ${++writes}`);
      return write.apply(this, args);
    };
  }
}

function terminalTests({ terminalKills }) {
  test("kill -9 during the first command on a stored home loses nothing", async (t) => {
    const term = await storedHome(t);
    const { held, steps } = expected.home;
    let [redone, changes] = [0, Infinity];
    for (let round = 0; round <= terminalKills; round++) {
      rmSync(term.home, { recursive: true });
      restoreHome(term, fixture("90acd07/home.tar.gz"));
      const at = round ? 1 + pick(`kill ${round}`, changes) : Infinity; // the first round counts the changes
      const seen = await term.killAtChange("garden", at, "chat", "--session", "garden", "/redo");
      if (!round) changes = seen;
      await term.ok("tasks", "garden");
      if (term.read("garden", "bin/raw.bin") !== undefined) {
        if (round) redone++;
        await term.chat("garden", "/undo");
      }
      assertHeld(await readHome(term), held);
      assert.deepEqual(await walkSession(term, "garden"), steps.garden);
    }
    t.diagnostic(`${terminalKills} kills, ${redone} of them after the first save`);
  });

  test("90acd07 refuses what it would misread of a session, and changes nothing", needsReleased, async (t) => {
    const term = await storedHome(t);
    const files = () => readdirSync(term.home, { recursive: true }).map((name) => join(term.home, name));
    const all = () => files().map((name) => [name, statSync(name).isFile() && readFileSync(name)]);
    const released = (line) => term.start(line.split(" "), { program: join(RELEASED, "bin/buttercup") }).ended;
    async function assertRefused(...lines) {
      const before = all();
      for (const line of lines) {
        const { code, err } = await released(line);
        assert.deepEqual([code, /newer ButterCup/.test(err)], [1, true], `${line}: ${err}`);
      }
      assert.deepEqual(all(), before);
    }
    await term.chat("garden", "Go on", [call("list"), "Gladly."]);
    await assertRefused("chat --session garden Hi", "tasks garden");
    assert.match((await released("log garden")).out, /Gladly/);
    await term.chat("garden", "/new second");
    await assertRefused("chat --session garden Hi", "log garden", "export garden out.zip");
  });
}

export function upgrade(counts) {
  browserTests(counts);
  terminalTests(counts);
}
