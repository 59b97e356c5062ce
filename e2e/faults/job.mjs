// A long job for the scripted model, with a ledger of what ButterCup has confirmed as saved.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Tab } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";

export const SEED = process.env.BUTTERCUP_SEED ?? "1";

/** Bytes that depend on the seed and the label alone. */
export function noise(label, outputLength) {
  return createHash("shake256", { outputLength }).update(`${SEED} ${label}`).digest();
}

/** A whole number below `end`, which depends on the seed and the label alone. */
export const pick = (label, end) => noise(label, 4).readUInt32LE() % end;

export function withoutIndexedDB() {
  Object.defineProperty(window, "indexedDB", { value: undefined });
}

/** Another page on the same storage. It is loaded, but may not be ready. */
export async function beside({ context, model, url }) {
  const tab = new Tab(await context.newPage(), model, url);
  await tab.page.goto(url);
  return tab;
}

/** Every file of the workspace, as {path: text}. */
export function readAll({ page }) {
  return page.evaluate(async () => {
    const { files } = buttercup;
    return Object.fromEntries(await Promise.all((await files.list()).map(async (p) => [p, await files.read(p)])));
  });
}

/** Nothing is damaged, and the next request works. */
export async function assertSound(tab) {
  assert.match((await tab.send("/storage check")).text, /Nothing is damaged/);
  assert.deepEqual(await tab.send("Are you there?", ["Yes."]), { ok: true, text: "Yes." });
  assert.deepEqual([...tab.errors, ...tab.model.rejected], []);
}

export class Job {
  /** The saves that the model has been told of, and the faults that met one under way. */
  counts = { confirmed: 0, savedUntold: 0 };
  #files = {};
  #pending;
  #told = [];
  #step = 0;

  /** Starts a request that never ends by itself, and resolves when the model has asked for so many writes. */
  async start(tab, writes) {
    await tab.page.evaluate(() => buttercup.send("/clear"));
    const last = this.#step + writes;
    await new Promise((resolve, reject) => {
      tab.model.script((request) => {
        if (this.#step + 1 === last) resolve();
        return this.#next(request);
      });
      this.ended = tab.send("Work.").then(
        ({ text }) => (reject(new Error(`the job ended early: ${text}`)), text),
        ({ message }) => message,
      );
    });
  }

  #next({ results, messages }) {
    if (results.length) {
      assert.match(results[0].text, /^(Created|Replaced)/);
      Object.assign(this.#files, this.#pending);
      this.counts.confirmed++;
    }
    const step = ++this.#step;
    const path = `dir${pick(`folder ${step}`, 3)}/file${pick(`file ${step}`, 8)}.txt`;
    const content = noise(step, [20, 300, 4000][pick(`size ${step}`, 3)]).toString("hex");
    [this.#pending, this.#told] = [{ [path]: content }, messages.slice(0, -1)];
    return { text: `Step ${step}.`, ...call("write", { path, content }) };
  }

  /**
   * After a fault: each confirmed file is there, the one under way is whole or absent, and the next request
   * starts with the conversation up to the call that made the last confirmed one.
   */
  async verify(tab) {
    const found = await readAll(tab);
    const [[path, content]] = Object.entries(this.#pending);
    if (found[path] === content) {
      this.#files[path] = content;
      this.counts.savedUntold++;
    }
    assert.deepEqual(found, this.#files);
    await assertSound(tab);
    const gist = (messages) => messages.map(({ role, text, calls }) => ({ role, text, calls }));
    assert.deepEqual(gist(tab.model.last.messages.slice(0, this.#told.length)), gist(this.#told));
  }
}
