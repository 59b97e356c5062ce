// The TRACE panel, flows in the tab, and the first look without a key.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { before, test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { eventually, fresh, say } from "./lib/workbench.mjs";

let tab;
before(async () => (tab = await open({ from: "disk", provider: "openai" })));

const text = (selector, { page } = tab) => page.locator(selector).innerText();
const texts = (selector) => tab.page.locator(selector).allInnerTexts();
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

/** Another agent's run, in which markup stands wherever text can. */
const FOREIGN = lines(
  { role: "user", content: "<img src=x onerror=alert(1)> Book a flight" },
  { role: "assistant", tool_calls: [{ id: "a", function: { name: "<b>search</b>", arguments: '{"to":"Oslo"}' } }] },
  { role: "tool", tool_call_id: "a", content: "none" },
  { role: "assistant", content: "There is no flight." },
);

async function drop(selector, ...files) {
  const dataTransfer = await tab.page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of files) {
      transfer.items.add(new File([typeof content === "number" ? new Uint8Array(content) : content], name));
    }
    return transfer;
  }, files);
  await tab.page.dispatchEvent(selector, "dragover", { dataTransfer });
  assert.equal(await tab.page.getAttribute("#panels", "data-drop"), "Read as a trace");
  await tab.page.dispatchEvent(selector, "drop", { dataTransfer });
}

/** Checks the panel with axe, and photographs it, in both themes. */
async function inspect(name, { page } = tab) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate(() => window.axe.run("#panels > :not([inert])", { iframes: false }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
    await page.screenshot({ path: new URL(`output/${name}-${colorScheme}.png`, import.meta.url).pathname });
  }
}

test("TRACE follows the conversation with its timeline, tokens and hints, and exports it as ATIF", async () => {
  const { page } = tab;
  await fresh(tab, "notes");
  await page.click("#tab-trace");
  await page.locator("#no-trace").waitFor();
  assert.match((await say(tab, "/trace")).text, /no run to trace yet/);

  const step = (turn, input, cached) => ({ ...turn, usage: { input, cached, output: 100 } });
  await say(tab, "Take a note", [
    step(call("read", { path: "gone.txt" }), 2000, 0),
    step(call("read", { path: "gone.txt" }), 2200, 2000),
    step(call("write", { path: "note.txt", content: "milk" }), 2400, 2200),
    step({ text: "Noted." }, 2600, 2400),
  ]);
  await eventually(() => text("#trace-facts"), /completed[^]*3 calls, 2 failed[^]*9200 in \(6600 cached\), 400 out/);
  const names = "start user model read model read model write file model reply end";
  assert.equal((await texts("#timeline .name")).join(" "), names);
  assert.match(await text("#event-3 .took"), /^[\d.]+ m?s$/);

  const bar = page.getByRole("button", { name: "step 2: 2,000 cached, 200 fresh, 100 output" });
  const [cached, fresher] = await bar.evaluate((node) => [...node.children].map((part) => part.offsetHeight));
  assert.ok(Math.abs(cached / fresher - 10) < 1.5, `${cached} px against ${fresher}`);
  assert.match(await text("#trace-hints"), /read \{"path":"gone.txt"\} was called 2 times/);
  await inspect("trace");
  await bar.click();
  await eventually(() => text("#timeline [open] .listing"), /system: \w{12}, \d+ bytes \(estimate[^]*message 2/);
  await tab.button("event 7").click();
  assert.equal(await page.evaluate(() => document.activeElement.id), "event-7");

  const [download] = await Promise.all([page.waitForEvent("download"), tab.button("EXPORT ATIF").click()]);
  assert.equal(download.suggestedFilename(), "notes.atif.json");
  const exported = readFileSync(await download.path(), "utf8");
  assert.equal(JSON.parse(exported).final_metrics.total_prompt_tokens, 9200);
  assert.ok(!exported.includes(tab.model.settings("openai").apiKey));
  await tab.write({ "my run.json": exported });
  assert.match((await say(tab, '/trace "my run.json"')).text, /format +atif[^]*3 calls, 2 failed/);
  assert.equal(await text("#trace-title"), "my run.json");

  await say(tab, "/clear");
  await page.locator("#no-trace").waitFor();
});

test("a file dropped on TRACE is read, as text, and stays out of the workspace", async () => {
  await fresh(tab, "drops");
  await drop("#tab-trace", ["theirs.jsonl", `${FOREIGN}\n{"role":"user","cont`]);
  await eventually(() => text("#trace"), /openai-chat[^]*line 5 is cut off[^]*this trace has no counts[^]*<b>search/);
  assert.equal(await tab.page.locator("#trace :is(img, b)").count(), 0);
  assert.deepEqual(await tab.list(), []);

  await drop("#trace-body", ["prices.json", '{"milk": 1}']);
  await eventually(() => text("#trace-status"), /prices.json: its format is unknown.*Claude Code, Codex/);
  await drop("#trace-body", ["huge.jsonl", 65 << 20]);
  await eventually(() => text("#trace-status"), /huge.jsonl is too large \(65 MB\).*64 MB.*terminal/);
  await drop("#trace-body", ["a.jsonl", FOREIGN], ["b.jsonl", FOREIGN]);
  await eventually(() => text("#toast"), /one file at a time/);
  await tab.button("Dismiss").click();

  await tab.page.setInputFiles("#trace-file", { name: "picked.jsonl", mimeType: "", buffer: Buffer.from(FOREIGN) });
  await eventually(() => text("#trace-facts"), /completed/);
  await tab.button("THIS CONVERSATION").click();
  await eventually(() => text("#trace-title"), "drops");
  assert.deepEqual(tab.errors, []);
});

test("one click makes a flow of the last request, which replays without the model and fails live when it should", async () => {
  await fresh(tab, "greeter", { "hello.txt": "Hello\n" });
  const edit = (to) => call("edit", { path: "hello.txt", old_string: "Hello", new_string: to });
  await say(tab, "Greet the world", [edit("Hello, world"), "Done."]);
  await tab.page.click("#tab-trace");
  await tab.button("MAKE A FLOW").click();
  assert.match((await tab.done()).text, /Saved the last request as flows\/greet-the-world.yaml/);

  const asked = tab.model.requests.length;
  const replayed = await say(tab, "/flow run flows/greet-the-world.yaml");
  assert.match(replayed.text, /^PASS Greet the world \(replay\): (\d+) of \1 /);
  assert.equal(tab.model.requests.length, asked);

  const live = await say(tab, "/flow run flows/greet-the-world.yaml --live", [edit("Hello, moon"), "Done."]);
  assert.equal(live.ok, false);
  assert.match(live.text, /hello.txt contains "Hello, world" \(flow line \d+\)\n.*"Hello, moon", at event 6/);
  assert.match(await text("#trace-checks .failed"), /Hello, moon/);
  await inspect("flow");
  assert.equal(await tab.read("hello.txt"), "Hello, world\n");
  await tab.lamp("ready");
});

test("a flow previews and clicks its page off screen, and leaves no frame behind", async () => {
  const flow = `name: Presses
input: Press it
files:
  index.html: <button onclick="this.textContent = 'pressed'">press</button>
expect:
  - { called: navigate, with: { selector: text=pressed }, succeeded: true }
replies:
  - calls:
      - { tool: preview, args: { path: index.html } }
      - { tool: navigate, args: { action: click, selector: button } }
      - { tool: navigate, args: { action: hover, selector: text=pressed } }`;
  await fresh(tab, "presser", { "press.yaml": flow });
  assert.match((await say(tab, "/flow run press.yaml")).text, /^PASS Presses/);
  await eventually(() => tab.page.locator("iframe").count(), 0);
  assert.deepEqual(await tab.list(), ["press.yaml"]);
});

test("a Zstandard file is read as the trace that it holds", async () => {
  const trace = Buffer.from(FOREIGN);
  const header = Buffer.from("28b52ffd0058000000", "hex");
  header.writeUIntLE((trace.length << 3) | 1, 6, 3); // one block, stored as it is
  const buffer = Buffer.concat([header, trace]);
  await tab.page.setInputFiles("#trace-file", { name: "run.jsonl.zst", mimeType: "application/zstd", buffer });
  await tab.page.locator("#timeline").getByText("There is no flight.").first().waitFor();
});

test("the first look builds, previews and clicks a page with no model, and says so throughout", async () => {
  const visitor = await open({ from: "disk", configure: false });
  await visitor.write({ "mine.txt": "kept" });
  await inspect("keys-first-look", visitor);
  await visitor.button("PLAY THE REPLAY").click();
  assert.match((await visitor.done()).text, /^PASS Scripted replay, no model \(replay\): 5 of 5/);
  const ending = await visitor.page.locator("#transcript .item").last().innerText();
  assert.match(ending, /^The replay is over.*KEYS to build your own\.$/m);
  assert.doesNotMatch(await text("#transcript", visitor), /PASS|ok {3}/);
  assert.equal(await visitor.page.frameLocator("#preview").locator("#count").innerText(), "Buttercups planted: 3");
  await visitor.screenshot("first-look");
  assert.deepEqual([...new Set((await visitor.events("lamp")).map(({ state }) => state))], ["notready"]);
  assert.deepEqual([visitor.model.requests, visitor.strayRequests(), visitor.errors], [[], [], []]);

  await visitor.reload();
  assert.match(await text("#place", visitor), /Scripted replay, no model/i);
  const said = await visitor.page.locator(".item.user, .item.assistant").allInnerTexts();
  assert.deepEqual(
    said.map((words) => /scripted replay/i.test(words)),
    Array(5).fill(true),
  );
  assert.deepEqual(await visitor.list(), ["garden.js", "index.html"]);
  await visitor.send("/workspace switch main");
  assert.deepEqual(await visitor.list(), ["mine.txt"]);
});
