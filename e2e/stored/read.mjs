// Reads all that a store holds, by means that every version has. write.mjs keeps what the version that wrote a
// fixture reads in it, and the tests require the present version to read the same.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../lib/terminal.mjs";

const digest = (data) => createHash("sha256").update(data).digest("hex").slice(0, 12);
const only = (object, names) =>
  Object.fromEntries(names.flatMap((name) => (object[name] ? [[name, object[name]]] : [])));

/** The files of a folder and a conversation, as one line that differs if any byte of them does. */
export function summarize(folder, conversation) {
  const all = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder, { recursive: true }) : [];
  const names = all.filter((name) => statSync(join(folder, name)).isFile()).sort();
  const files = names.map((name) => `${name} ${digest(readFileSync(join(folder, name)))}`);
  const messages = readFileSync(conversation, "utf8").split("\n").filter(Boolean);
  return `${files.length} files ${digest(files.join())}, ${messages.length} messages ${digest(messages.join())}`;
}

/** {workspace: summary} of a backup. */
export function readBackup(zip) {
  const folder = mkdtempSync(join(tmpdir(), "buttercup backup "));
  try {
    execFileSync("unzip", ["-q", zip, "-d", folder], { env: { ...process.env, LC_ALL: "C.UTF-8" } });
    const { workspaces } = JSON.parse(readFileSync(join(folder, "buttercup-backup.json"), "utf8"));
    const summary = (n) => summarize(join(folder, `${n}/files`), join(folder, `${n}/conversation.jsonl`));
    return Object.fromEntries(workspaces.map(({ name }, i) => [name, summary(i + 1)]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Has a tab export a backup, and resolves to its path. */
export async function exportBackup(tab) {
  await tab.page.waitForTimeout(120); // Chromium drops any download past the tenth in a second
  const [download, { ok, text }] = await Promise.all([tab.page.waitForEvent("download"), tab.send("/export backup")]);
  assert.ok(ok, text);
  return download.path();
}

/** Redoes every step, undoes every step and redoes them again. Resolves to what `look` gave after each. */
export async function walkHistory(say, look) {
  const seen = [];
  for (const line of ["/redo", "/undo", "/redo"]) {
    for (let text; !/nothing to/.test((text = await say(line)));) {
      seen.push(`${line} ${/“.*?”|".*?"/.exec(text)?.[0] ?? ""}: ${await look()}`);
      assert.ok(seen.length < 100, text);
    }
  }
  return seen;
}

const latest = (tab, type) => until(async () => (await tab.events(type)).at(-1));
const readCard = (card) => only(card, ["name", "description", "status", "interval", "last", "armed"]);

/** What a tab that has just opened holds, without its undo history. */
export async function readTab(tab) {
  const { values, providers } = await latest(tab, "settings");
  const { active, list, agents } = await latest(tab, "workspaces");
  const { sessions } = await latest(tab, "tasks");
  return {
    settings: only(values, ["provider", "baseUrl", "model", "maxSteps", "compactAt", "effort", "network", "theme"]),
    providers: providers.filter(({ model }) => model).map((one) => only(one, ["id", "baseUrl", "model", "hasKey"])),
    toolsOff: (await latest(tab, "tools")).tools.filter(({ enabled }) => !enabled).map(({ name }) => name),
    history: (await latest(tab, "history")).lines,
    plan: (await latest(tab, "todos")).items,
    active,
    workspaces: list.map((one) => only(one, ["id", "name"])),
    templates: agents.map(({ name }) => name),
    sessions: sessions.map((one) => ({
      ...only(one, ["name", "agent", "state"]),
      cards: (one.cards ?? []).map(readCard),
    })),
    hosts: (await tab.send("/hosts")).text.match(/https:\S+/g),
    contents: readBackup(await exportBackup(tab)),
  };
}

/** {workspace: steps} of a tab's undo and redo, in the workspaces named or else in all. */
export async function walkTab(tab, names) {
  const say = async (line) => (await tab.send(line)).text;
  const steps = {};
  for (const name of names ?? (await latest(tab, "workspaces")).list.map(({ name }) => name)) {
    await say(`/workspace switch ${name}`);
    steps[name] = await walkHistory(say, async () => readBackup(await exportBackup(tab))[name]);
  }
  return steps;
}

const summarizeSession = (term, id) => summarize(term.path(id), term.record(id, "context.jsonl"));
const sessionIDs = (term) => readdirSync(join(term.home, "sessions")).sort();

/** What a terminal's home holds, without its undo history. */
export async function readHome(term) {
  const sessions = {};
  for (const id of sessionIDs(term)) {
    await term.ok("tasks", id); // opens the session
    const { state, cards } = JSON.parse(readFileSync(term.record(id, "status.json"), "utf8"));
    const queue = await term.chat(id, "/queue");
    sessions[id] = { state, cards: (cards ?? []).map(readCard), queue, contents: summarizeSession(term, id) };
  }
  return { sessions, templates: (await term.ok("agent")).match(/^[a-z]+/gm) };
}

/** The steps of a session's undo and redo, with the permissions that its files have after each. */
export function walkSession(term, id) {
  const mode = (name) => statSync(term.path(id, name), { throwIfNoEntry: false })?.mode.toString(8).slice(-3) ?? "-";
  return walkHistory(
    (line) => term.chat(id, line),
    () => `${summarizeSession(term, id)}, modes ${mode("secret.txt")} ${mode("run.sh")}`,
  );
}
