// What the manual of 90acd07 promised to scripts: window.buttercup, its events, the stable ids and the command line.
// Every test here also passes on that commit. Add to it, and never change it to suit a change of the product.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { terminal, until } from "./lib/terminal.mjs";

const write = (path, content) => call("write", { path, content });

/** The fields of each event that the first test brings about. "a.b" is a field of a, or of each of its elements. */
const FIELDS = {
  item: "id kind text html streaming card.name card.title card.summary card.state card.diff changes.path changes.kind",
  delta: "id text",
  transcript: "items.id items.kind items.text",
  done: "ok text",
  question: "id title diff choices",
  answered: "id",
  lamp: "state usable",
  status: "phase step maxSteps input cached output context window",
  files: "reset put.path put.size removed",
  workspaces: "active list.id list.name undo redo agents.name agents.description",
  settings:
    "values.provider values.maxSteps providers.id providers.baseUrl providers.model providers.hasKey models modes",
  tools: "tools.name tools.description tools.gate tools.enabled",
  todos: "items.text items.status",
  queue: "lines.id lines.text",
  history: "lines",
  tasks:
    "spent budget sessions.id sessions.name sessions.state sessions.active sessions.cards.name sessions.cards.armed",
};

const valuesAt = (events, path) =>
  path.split(".").reduce((all, name) => all.flatMap((one) => one?.[name] ?? []), events);

async function openTab(t, options) {
  const tab = await open({ provider: "openai", ...options });
  t.after(() => tab.close());
  return tab;
}

test("the stable ids work the page, and every event has the fields that it had", async (t) => {
  const tab = await openTab(t, { configure: false });
  const { page, model } = tab;
  await tab.saveKeys(model.settings("openai"));
  await tab.lamp("ready");
  await tab.configure({ autoApprove: false });
  await page.setInputFiles("#import", { name: "in.txt", mimeType: "text/plain", buffer: Buffer.from("in") });
  await until(async () => (await tab.list()).includes("in.txt"));
  await tab.write({ ".buttercup/tasks/later.json": '{"description": "Some day."}' });

  const plan = call("todo", { items: [{ text: "Write", status: "active" }] });
  const writes = ["no.txt", "one.txt", "two.txt", "three.txt"].map((path) => write(path, "text"));
  await tab.type("Write", [plan, ...writes, "**Written.**", "Second."]);
  await tab.lamp("busy");
  const second = tab.send("And then?");
  await until(async () => (await tab.events("queue")).at(-1)?.lines?.length);
  for (const [n, name] of ["DENY", "ALLOW", "ALLOW ALL"].entries()) {
    await until(async () => (await tab.events("question")).length > n);
    await tab.button(name).click();
  }
  assert.deepEqual(await tab.done(), { ok: true, text: "**Written.**" });
  assert.deepEqual(await second, { ok: true, text: "Second." });
  assert.deepEqual((await tab.list()).slice(1), ["in.txt", "one.txt", "three.txt", "two.txt"]);
  assert.match(await page.textContent("#transcript"), /Written\./);

  await tab.type("Slowly", [{ text: "Half", hang: true }]);
  await until(async () => (await tab.events("delta")).some(({ text }) => text === "Half"));
  await page.click("#stop");
  assert.deepEqual(await tab.done(), { ok: false, text: "Stopped." });
  for (const line of ["/undo", "/undo", "/undo"]) await tab.send(line);
  await tab.configure({ autoApprove: true });
  await tab.write({ "index.html": "<p>Shown</p><script>console.log('Said')</script>" });
  await tab.runTool("preview", { path: "index.html" });
  await page.locator("#preview").waitFor({ state: "attached" });
  for (const type of ["preview", "console"]) assert.ok((await tab.events(type)).length, type);

  for (const [type, fields] of Object.entries(FIELDS)) {
    const events = await tab.events(type);
    for (const path of fields.split(" ")) assert.ok(valuesAt(events, path).length, `${type} has no ${path}`);
  }
  const kinds = new Set(valuesAt(await tab.events("item"), "kind"));
  for (const kind of ["user", "assistant", "tool", "changes", "command"]) assert.ok(kinds.has(kind), kind);
});

test("window.buttercup answers as it did", async (t) => {
  const tab = await openTab(t);
  const { page, model } = tab;
  const bytes = await page.evaluate(async () => {
    await buttercup.files.write({ "a.txt": "é", "b/.git/c.zip": new Uint8Array([0, 255]) });
    const found = await buttercup.files.bytes("b/.git/c.zip");
    return [found instanceof Uint8Array, ...found];
  });
  assert.deepEqual(
    [bytes, await tab.list(), await tab.read("a.txt")],
    [[true, 0, 255], ["a.txt", "b/.git/c.zip"], "é"],
  );
  await assert.rejects(tab.read("gone.txt"), /gone\.txt/);
  await assert.rejects(tab.write({ "../out.txt": "" }), /outside the workspace/);
  const texts = await page.evaluate(() => Promise.all(["a.txt", "a.txt"].map(buttercup.files.read)));
  assert.deepEqual(texts, ["é", "é"], "a member can be handed to map");
  assert.equal((await page.evaluate(() => buttercup.configure({ maxSteps: "many" }))).ok, false);

  const heard = await page.evaluate(async () => {
    const heard = [];
    const off = buttercup.on(({ type, ok }) => type === "done" && heard.push(ok));
    await buttercup.send("/help");
    await buttercup.send("/nonsense");
    off();
    await buttercup.send("/help");
    return heard;
  });
  assert.deepEqual(heard, [true, false]);

  const failed = await tab.send("Fail", [{ status: 400, error: "No such luck" }]);
  assert.deepEqual([failed.ok, /No such luck/.test(failed.text)], [false, true]);
  assert.deepEqual(await tab.send("Again", ["Fine."]), { ok: true, text: "Fine." });

  const stopped = [tab.send("Slowly", [{ text: "Half", hang: true }]), tab.send("Behind it")];
  await until(async () => (await tab.events("delta")).some(({ text }) => text === "Half"));
  await page.evaluate(() => buttercup.stop());
  assert.deepEqual(
    (await Promise.all(stopped)).map(({ ok }) => ok),
    [false, false],
  );
  assert.deepEqual(await tab.send("After", ["Yes."]), { ok: true, text: "Yes." });
  assert.doesNotMatch(JSON.stringify(model.last.messages), /Behind it/);

  // Lines that are sent without waiting for each still run in their order.
  await tab.send("/workspace new other");
  model.script([write("made.txt", "made"), "Made.", write("made.txt", "undone"), "Changed."]);
  const lines = ["Make it", "Change it", "/undo"];
  const answers = await page.evaluate((lines) => Promise.all(lines.map((line) => buttercup.send(line))), lines);
  assert.deepEqual(valuesAt(answers, "ok"), [true, true, true]);
  await tab.send("/workspace switch main");
  assert.deepEqual(await tab.list(), ["a.txt", "b/.git/c.zip"]);
  await tab.send("/workspace switch other");
  await tab.reload();
  assert.equal(await tab.read("made.txt"), "made");
  assert.deepEqual(tab.errors, []);
});

test("the command line, its exit codes and a session's records are as they were", async (t) => {
  const term = await terminal(t);
  assert.equal(await term.ok("new", "demo", "--agent", "agent", "--inject-memory", "tea=green"), "demo");
  term.model.script([write("haiku.txt", "Frog"), "Written."]);
  const { code, out, err } = await term.start(["chat", "--session", "demo", "-"], { input: "Write" }).ended;
  assert.deepEqual([code, out, /^✓ write haiku\.txt/.test(err)], [0, "Written.\n", true]);
  assert.deepEqual(
    [term.read("demo", "haiku.txt"), term.read("demo", ".buttercup/memory/tea.md")],
    ["Frog", "green\n"],
  );

  const record = (name) => JSON.parse(readFileSync(term.record("demo", name), "utf8"));
  assert.deepEqual([record("manifest.json").agent, record("choice.json").provider], ["agent", "openai"]);
  assert.deepEqual([record("status.json").state, record("status.json").messages], ["idle", 4]);
  assert.deepEqual(valuesAt(term.lines("demo"), "role"), ["user", "assistant", "tool", "assistant"]);
  const last = term.lines("demo", "events.jsonl").at(-1);
  assert.deepEqual([last.type, last.ok, last.text, typeof last.time], ["done", true, "Written.", "number"]);
  assert.match(
    await term.ok("sessions"),
    /^ID +AGENT +STATE +MESSAGES +WAITING +TASKS +NEXT TASK +ACTIVE.*\ndemo +agent +idle +4 /,
  );
  assert.match(await term.ok("log", "-n", "1"), /you +Write\n.*tool +✓ write haiku\.txt.*\n.*agent +Written\.$/);

  await term.ok("export", "demo", "demo.zip");
  assert.equal(await term.ok("import", "demo.zip"), "demo-2");
  assert.deepEqual(term.lines("demo-2"), term.lines("demo"));
  await term.chat("demo", "/undo");
  assert.deepEqual([existsSync(term.path("demo", "haiku.txt")), term.lines("demo")], [false, []]);

  const exit = async (turn, ...args) => (term.model.script([turn]), (await term.run(...args)).code);
  assert.equal(await exit({ status: 400 }, "chat", "--session", "demo", "Fail"), 1);
  assert.equal(await exit("", "chat", "--nonsense"), 2);
  assert.equal(await exit({ hang: true }, "chat", "--session", "demo", "--timeout", "0.5", "Wait"), 124);
  assert.equal(await term.chat("demo", "Later", ["Done later."], "--no-wait"), "demo");
  await until(async () => (await term.ok("log", "demo")).endsWith("Done later."));
  assert.match(await term.ok("stop", "demo"), /^demo is asleep/);
  assert.match(await term.ok("start", "demo"), /^demo is awake/);
});
