// A long job for the scripted model, with a ledger of what ButterCup has confirmed as saved.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Tab } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";
import { eventually } from "../lib/workbench.mjs";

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

const CHATS = ["one", "two", "three"];
const gist = (messages) => messages.map(({ role, text, calls }) => ({ role, text, calls }));

async function ok(tab, line, chat) {
  const { ok, text } = await tab.page.evaluate(([line, chat]) => buttercup.send(line, { chat }), [line, chat]);
  assert.ok(ok, `${line}: ${text}`);
  return text;
}

/** Each start is in the next of three chats, while a line of another waits for its turn, and the third is idle. */
export class Job {
  /** The saves that the model has been told of, and the faults that met one under way. */
  counts = { confirmed: 0, savedUntold: 0 };
  #files = {};
  #pending;
  /** By chat, the messages with which its next request must start. */
  #told = {};
  #round = 0;
  #step = 0;

  get #chat() {
    return CHATS[this.#round % CHATS.length];
  }

  get #waiting() {
    return { chat: CHATS[(this.#round + 1) % CHATS.length], line: `Wait in round ${this.#round}.` };
  }

  /** Starts a request that never ends by itself. When the model has asked for so many writes, it resolves to a step's ms. */
  async start(tab, writes) {
    for (const chat of this.#round++ ? [] : CHATS) {
      await ok(tab, `/new ${chat}`);
      await this.#assertGoesOn(tab, chat);
    }
    await ok(tab, `/resume ${this.#chat}`);
    await ok(tab, "/clear");
    const last = this.#step + writes;
    return new Promise((resolve, reject) => {
      let began;
      tab.model.script(async (request) => {
        began ??= await this.#queueLine(tab).then(() => performance.now(), reject);
        if (this.#step + 1 === last) resolve((performance.now() - began) / (writes - 1));
        return this.#next(request);
      });
      this.ended = tab.send("Work.").then(
        ({ text }) => (reject(new Error(`the job ended early: ${text}`)), text),
        ({ message }) => message,
      );
    });
  }

  /** A line is confirmed once the queue shows it. */
  async #queueLine(tab) {
    const { chat, line } = this.#waiting;
    ok(tab, line, chat).catch(() => {}); // the fault ends it
    await eventually(async () => (await ok(tab, "/queue", chat)).includes(line), true);
  }

  /** The chat's next request starts with all that its last one held. */
  async #assertGoesOn(tab, chat) {
    tab.model.script([`Here is ${chat}.`]);
    await ok(tab, `Is ${chat} there in round ${this.#round}?`, chat);
    this.#assertRemembers(tab, chat, `Here is ${chat}.`);
  }

  #assertRemembers({ model }, chat, reply) {
    const [sent, told] = [gist(model.last.messages), this.#told[chat] ?? []];
    assert.deepEqual(sent.slice(0, told.length), told, `the chat ${chat}`);
    this.#told[chat] = [...sent, { role: "assistant", text: reply, calls: [] }];
  }

  #next({ results, messages }) {
    if (results.length) {
      assert.match(results[0].text, /^(Created|Replaced)/);
      Object.assign(this.#files, this.#pending);
      this.counts.confirmed++;
    }
    const step = ++this.#step;
    // A chat may not write over what another has changed without reading it, so each has a folder.
    const path = `${this.#chat}/file${pick(`file ${step}`, 8)}.txt`;
    const content = noise(step, [20, 300, 4000][pick(`size ${step}`, 3)]).toString("hex");
    [this.#pending, this.#told[this.#chat]] = [{ [path]: content }, gist(messages.slice(0, -1))];
    return { text: `Step ${step}.`, ...call("write", { path, content }) };
  }

  /** A folder's files, before anything has been repaired: each confirmed one is there, and none is half written. */
  assertWritten(found) {
    const [[pending, content]] = Object.entries(this.#pending);
    for (const [path, text] of Object.entries(this.#files)) {
      if (path !== pending || found[path] !== content) assert.equal(found[path], text, path);
    }
    // A browser makes a new file empty before it fills it.
    assert.ok([content, this.#files[pending] ?? ""].includes(found[pending] ?? ""), `${pending} is half written`);
  }

  /**
   * After a fault: each confirmed file is there, and the one under way is whole or absent. The same chat is on screen,
   * with its conversation up to the call that made the last confirmed file. The line that waited is held, and the other
   * chats are whole. `others` are not the job's files.
   */
  async verify(tab, others = {}) {
    const found = await readAll(tab);
    const [[path, content]] = Object.entries(this.#pending);
    if (found[path] === content) {
      this.#files[path] = content;
      this.counts.savedUntold++;
    }
    assert.deepEqual(found, { ...this.#files, ...others });
    await assertSound(tab);
    this.#assertRemembers(tab, this.#chat, "Yes.");
    const { chat, line } = this.#waiting;
    assert.match(await ok(tab, "/queue", chat), new RegExp(`^1 line held.*\\n.*${line}$`));
    await ok(tab, "/queue clear", chat);
    for (const other of CHATS) if (other !== this.#chat) await this.#assertGoesOn(tab, other);
  }
}
