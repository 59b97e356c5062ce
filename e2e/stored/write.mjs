// Has a released version do a user's work, and keeps what it stored, with what it reads there itself:
//   node e2e/stored/write.mjs CHECKOUT      after `make cli` in that checkout
// The fixtures go to e2e/testdata/stored/<commit>/. Never write one again: it stands for users' data.
/* global Bridge -- as 90acd07 names it */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { withoutIndexedDB } from "../faults/job.mjs";
import { png } from "../lib/media.mjs";
import { call } from "../lib/model.mjs";
import { terminal, until } from "../lib/terminal.mjs";
import { exportBackup, readBackup, readHome, readTab, walkSession, walkTab } from "./read.mjs";
import { fixture, MODEL_URL, readdress, readStores, restoreHome, routeModel, SITE_URL } from "./restore.mjs";

const checkout = resolve(process.argv[2]);
const commit = execFileSync("git", ["-C", checkout, "rev-parse", "--short=7", "HEAD"], { encoding: "utf8" }).trim();
const { closeAll, open } = await import(pathToFileURL(join(checkout, "e2e/lib/browser.mjs")));
const kept = (name) => fixture(`${commit}/${name}`);
mkdirSync(kept(""));

const write = (path, content) => call("write", { path, content });
const range = (length) => [...Array(length).keys()];
const card = (name, more) => [`.buttercup/tasks/${name}.json`, JSON.stringify({ name, description: name, ...more })];
/** So long that no card comes due again while the fixtures are in use. */
const interval = 25 * 365 * 86400;
const CARDS = {
  armed: card("armed", { interval, start_at: "2099-01-31T09:00:00Z" }),
  paused: card("paused", { interval }),
  finished: card("finished"),
  failed: card("failed", { interval, created_at: "2026-01-01T00:00:00Z", start_at: "2026-06-01T00:00:00Z" }),
};
const FAILURE = { status: 400, error: "No such luck" };

async function say(tab, line, turns, choice) {
  await tab.type(line, turns);
  if (choice) await tab.button(choice).click();
  const { ok, text } = await tab.done();
  assert.ok(ok, `${line}: ${text}`);
}

const command = (tab, ...args) => tab.page.evaluate((args) => Bridge.command(...args), args);

async function fillLong(tab, calls) {
  await say(tab, "/workspace new long");
  const steps = range(calls).map((n) => call("write", { path: "count.txt", content: `${n % 10}`, append: true }));
  await say(tab, "Count a long way", [{ reasoning: "Many digits.", ...steps[0] }, ...steps.slice(1), "**Counted.**"]);
  await say(tab, "/compact", ["The digits were written."]);
  await say(tab, "And then?", ["Nothing more."]);
  await say(tab, "/workspace new Café 报告");
  await say(tab, "Remember the word heron.", ["I will."]);
  await say(tab, "/clear");
  for (const n of range(23)) await tab.write({ "step.txt": `${n}` });
}

async function runCard(tab, name, turn) {
  await say(tab, `/tasks arm ${name}`, [turn]);
  await until(async () => {
    const { state, cards } = (await tab.events("tasks")).at(-1).sessions.at(-1);
    const { status, note } = cards.find((one) => one.name === name);
    return state === "idle" && (status === "finished" || note?.startsWith("Failed"));
  });
}

/** The card that failed is left asleep, or it would be tried again some day. */
async function fillCards(tab) {
  await say(tab, "/agent new critic --init-from reviewer");
  await say(tab, "/workspace new resting --agent critic");
  await tab.write(Object.fromEntries([CARDS.failed]));
  await runCard(tab, "failed", FAILURE);
  await say(tab, "/stop");

  await say(tab, "/workspace new home --agent assistant");
  await say(tab, "/memory tea=No milk.");
  await tab.write(Object.fromEntries([CARDS.armed, CARDS.paused, CARDS.finished, card("unarmed")]));
  for (const line of ["arm armed", "arm paused", "pause paused"]) await say(tab, `/tasks ${line}`);
  await runCard(tab, "finished", "Did it.");
  await tab.write({ ".buttercup/config.yaml": "agent: assistant\nprovider: openai\nmodel: gpt-6-scripted\n" });
  await say(tab, "Who answers?", ["Another model."], "ALLOW");
}

async function fillMain(tab) {
  await say(tab, "/workspace switch main");
  await tab.write({
    "notes/é.txt": "héllo\r\n",
    "large.txt": "A line that deflates.\n".repeat(50_000),
    "raw.bin": new Uint8Array([0, 255, 128]),
    "red.png": png(8, 8, [255, 0, 0]),
    "empty.txt": "",
    ...Object.fromEntries(range(40).map((n) => [`many/${n}.txt`, `${n % 2}`])),
  });
  tab.model.script([call("read", { path: "red.png" }), "Grey, and red."]);
  const picture = png(8, 8).toString("base64");
  await tab.page.evaluate(
    (data) => Bridge.command("send", { line: "What is this?" }, [Uint8Array.fromBase64(data)]),
    picture,
  );
  await say(tab, "Look it up", [call("http_get", { url: `${SITE_URL}/a` }), "Found."], "ALLOW");
  assert.equal((await tab.send("Fail", [FAILURE])).ok, false);
  const plan = call("todo", { items: [{ text: "Sow peas", status: "active" }] });
  await say(tab, "Plan the garden", [plan, write("plan.txt", "peas\n"), "Planned."]);
  const { version } = await command(tab, "files.open", { path: "plan.txt" });
  await command(tab, "files.save", { path: "plan.txt", text: "peas, by hand\n", version });
  await say(tab, "Tidy up", [call("delete", { path: "many" }), "Deleted."]);
  await say(tab, "Rename", [call("move", { from: "raw.bin", to: "bin/raw.bin" }), "Moved."]);
  await say(tab, "/undo");
  await say(tab, "/undo");
}

async function writeTab(name, init) {
  const tab = await open({ configure: false, init });
  await routeModel(tab.context, tab.model);
  for (const provider of ["openai", "anthropic"]) {
    await tab.configure({ ...tab.model.settings(provider), baseUrl: `${MODEL_URL}/${provider}` });
  }
  await tab.configure({ maxSteps: 177, compactAt: 99_000, effort: "high", network: "ask", theme: "dark" });
  await command(tab, "tools.switch", { name: "run_js", enabled: false });
  await fillLong(tab, init ? 9 : 130); // messages are stored in groups of 16 and of 256
  await fillCards(tab);
  await fillMain(tab);
  await tab.reload();
  writeFileSync(kept(`${name}.json.gz`), gzipSync(JSON.stringify(await tab.page.evaluate(readStores)), { level: 9 }));
  const held = await readTab(tab);
  if (!init) copyFileSync(await exportBackup(tab), kept("tab-backup.zip"));
  return { held, steps: await walkTab(tab) };
}

async function serveCard(term, id, name, turn) {
  term.model.script([turn]);
  term.write(id, ...CARDS[name]);
  await term.ok("start", id);
  const hasRun = new RegExp(`^${name} .* 20[2-4]\\d-[-\\d]+ [:\\d]+ +${name}$`, "m");
  await until(async () => hasRun.test(await term.ok("tasks", id)));
  await term.ok("server", "stop");
}

async function fillHome(term) {
  await term.ok("agent", "new", "-n", "critic", "--init-from", "reviewer");
  await term.ok("new", "resting", "--agent", "critic", "--heartbeat", `${interval}`);
  await serveCard(term, "resting", "failed", FAILURE);
  await term.ok("stop", "resting");

  await term.ok("new", "cards", "--agent", "assistant", "--inject-memory", "tea=No milk.");
  for (const name of ["armed", "paused"]) term.write("cards", ...CARDS[name]);
  await term.chat("cards", "/tasks pause paused");
  await serveCard(term, "cards", "finished", "Did it.");

  await term.ok("new", "garden");
  const files = { "secret.txt": "mine", "run.sh": "echo", "red.png": png(8, 8), "raw.bin": Buffer.from([0, 255, 128]) };
  for (const [name, data] of Object.entries(files)) term.write("garden", name, data);
  chmodSync(term.path("garden", "secret.txt"), 0o600);
  chmodSync(term.path("garden", "run.sh"), 0o755);
  await term.chat("garden", "Remember the word heron.", ["I will."]);
  await term.chat("garden", "/clear");
  await term.chat("garden", "Count", [...range(10).map((n) => write("count.txt", `${n}`)), "Counted."]);
  await term.chat("garden", "/compact", ["The digits were written."]);
  await term.chat("garden", "Plan", [call("read", { path: "red.png" }), write("plan.txt", "peas\n"), "Planned."]);
  term.write("garden", "plan.txt", "peas, by hand\n");
  await term.chat("garden", "Tidy up", [call("shell", { command: "rm secret.txt run.sh" }), "Deleted."]);
  await term.chat("garden", "Rename", [call("move", { from: "raw.bin", to: "bin/raw.bin" }), "Moved."]);
  await term.chat("garden", "/undo");

  // The server is ended while one message is being answered, so that the next stays in the inbox.
  await term.ok("new", "queued");
  term.model.script([{ text: "Half", hang: true }]);
  await Promise.all([term.model.nextRequest(), term.chat("queued", "First", undefined, "--no-wait")]);
  await term.chat("queued", "Second", undefined, "--no-wait");
  await term.ok("server", "stop");
}

async function writeHome() {
  const ends = [];
  const start = () => terminal({ after: (end) => ends.push(end) }, "anthropic", join(checkout, "bin/buttercup"));
  const [writer, reader] = [await start(), await start()];
  try {
    await fillHome(writer);
    await writer.ok("export", "garden", kept("terminal-backup.zip"));
    readdress(writer.home, writer.model.url, MODEL_URL);
    execFileSync("tar", [
      "--format=pax",
      "--owner=0",
      "--group=0",
      "-czf",
      kept("home.tar.gz"),
      "-C",
      writer.home,
      ".",
    ]);
    restoreHome(reader, kept("home.tar.gz"));
    const held = await readHome(reader);
    return { held, steps: { garden: await walkSession(reader, "garden"), cards: await walkSession(reader, "cards") } };
  } finally {
    for (const end of ends) await end();
  }
}

try {
  const expected = {
    home: await writeHome(),
    tab: await writeTab("tab"),
    "tab-without-indexeddb": await writeTab("tab-without-indexeddb", withoutIndexedDB),
  };
  for (const name of ["tab-backup", "terminal-backup"]) expected[name] = readBackup(kept(`${name}.zip`));
  writeFileSync(kept("expected.json"), `${JSON.stringify(expected, null, 1)}\n`);
} finally {
  await closeAll();
}
