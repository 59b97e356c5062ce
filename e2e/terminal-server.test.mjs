// The terminal program over time: its server, its queue, kills, and the way to and from a tab.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fold } from "../scripts/fold.mjs";
import { browser, open, ROOT } from "./lib/index.mjs";
import { openServed, showSession, startServer, timesShown } from "./lib/served.mjs";
import { build, call, latch, terminal, until } from "./lib/terminal.mjs";

const PAGE = await fold(ROOT);
build(PAGE);

const write = (path, content) => call("write", { path, content });
const texts = (messages) => messages.map(({ parts }) => parts[0].text);
const waiting = async (term, count) =>
  new RegExp(`^s +agent +\\w+ +\\d+ +${count} `, "m").test(await term.ok("sessions"));

test("alone in a folder, the program chats, serves a working page and nothing else, and stops on Ctrl+C", async (t) => {
  const term = await terminal(t);
  await term.ok("new", "s", "--heartbeat", "1");
  const server = await startServer(term);
  const { url } = server;
  term.model.script(() => "All is well.");
  assert.equal(await term.chat("s", "Hi"), "All is well.");
  await until(() => /s: note: This task is due[^]*s: agent: All is well/.test(server.err));

  assert.ok((await (await fetch(url)).text()) === PAGE);
  for (const path of ["sessions/s/.buttercup/config.yaml", "_sessions/s/context.jsonl"]) {
    assert.equal((await fetch(new URL(path, url))).status, 404);
  }
  assert.equal((await fetch(url, { method: "POST" })).status, 405);
  assert.match((await term.run("--port", new URL(url).port)).err, /cannot be used.*--port\n$/);
  const page = await (await browser()).newPage();
  await page.goto(url, { timeout: 120_000 });
  assert.deepEqual(await page.evaluate(async () => (await buttercup.ready, buttercup.files.list())), []);
  await page.close();

  server.kill("SIGINT");
  assert.equal((await server.ended).code, 0);
  await assert.rejects(fetch(url));
  assert.equal(await term.serverRuns(), false);
});

test("a chat goes on in the served page with the preview, whose frame cannot learn the token", async (t) => {
  const term = await terminal(t);
  await term.ok("new", "s");
  const probe = `<p>Seen in the frame</p><script>
    const look = (read) => { try { return JSON.stringify(read()); } catch { return "refused"; } };
    const places = [() => document.baseURI, () => document.referrer, () => top.location.href, () => ({ ...sessionStorage })];
    document.write("Places: " + places.map(look));
  </script>`;
  await term.chat("s", "Make a page", [write("index.html", probe), "Made in the terminal."]);
  const offered = () => JSON.stringify(term.model.last.tools).includes('"name":"preview"');
  assert.equal(offered(), false);

  const server = await startServer(term);
  const tab = await openServed(term, server);
  await showSession(tab, "s");
  assert.equal(await timesShown(tab, "Made in the terminal."), 1);
  const { text } = await tab.runTool("preview", { path: "index.html" });
  assert.ok(offered() && term.model.last.messages[0].text.includes("Make a page"));
  await tab.screenshot("served-preview");
  const frames = await Promise.all(tab.page.frames().map(async (frame) => frame.url() + (await frame.content())));
  assert.match(frames.slice(1).join(), /Places: "/);
  assert.ok(![text, ...frames].join().includes(new URL(server.url).searchParams.get("token")));

  await term.chat("s", "And back", ["In the terminal again."]);
  assert.equal(await timesShown(tab, "In the terminal again."), 1);
  assert.deepEqual(tab.errors, []);
  await tab.close();
});

test("a card fires with no client attached, until stop; start wakes it", async (t) => {
  const term = await terminal(t);
  await term.ok("new", "s", "--agent", "assistant");
  const create = call("task_create", { name: "tick", description: "Add a dot.", interval: 1 });
  const dot = call("write", { path: "dots.txt", content: ".", append: true });
  term.model.script(({ text, results }) => (results.length ? "Done." : text.includes("Add a dot") ? dot : create));
  await term.chat("s", "Tick every second", undefined, "--keep-alive");
  await until(() => term.read("s", "dots.txt")?.length >= 2);
  assert.match(await term.ok("tasks"), /^tick +\w+ +1s .*Add a dot\.$/m);
  assert.match(await term.ok("log", "s"), /task +tick/);
  const follower = term.start(["server"]);
  await until(() => follower.out.includes("s: ✓ write dots.txt"));

  assert.match(await term.ok("stop", "s"), /^s is asleep/);
  assert.match(await term.ok("sessions"), /^s +assistant +(asleep|working)/m);
  const dots = term.read("s", "dots.txt");
  await sleep(1500);
  assert.equal(term.read("s", "dots.txt"), dots);
  assert.equal(await term.serverRuns(), true, "it was to be kept alive");
  await term.ok("server", "stop");
  assert.match((await follower.ended).err, /The server has ended/);

  assert.match(await term.ok("start", "s"), /^s is awake/);
  await until(() => term.read("s", "dots.txt").length > dots.length);
  assert.deepEqual(term.model.rejected, []);
});

test("the server runs a card that an editor drops in, and all sessions share the day's budget", async (t) => {
  const term = await terminal(t);
  for (const id of ["first", "second"]) await term.ok("new", id);
  fs.writeFileSync(join(term.home, "settings.json"), '{"dailyTokens": 100}');
  term.model.script(() => ({ text: "Done.", usage: { input: 100 } }));
  term.start(["--port", "0"]);
  const drop = (id) => term.write(id, ".buttercup/tasks/once.json", '{"description": "Say done."}');
  drop("first");
  await until(() => term.read("first", ".buttercup/tasks/once.json").includes('"finished"'));
  drop("second");
  await until(async () => (await term.ok("tasks", "second")).includes("(dailyTokens) are spent"));
  assert.equal(term.model.requests.length, 1);
  fs.rmSync(join(term.home, "settings.json"));
  await until(() => term.model.requests.length === 2);
});

test("messages take their turns in order, waited for or not, and the server then leaves", async (t) => {
  const term = await terminal(t);
  await term.ok("new", "s");
  const [hang, resolve] = latch();
  term.model.script(({ text }) => ({ text: `re ${text}`, hang }));
  const first = term.start(["chat", "--session", "s", "1"]);
  await term.model.nextRequest();
  const second = term.start(["chat", "--session", "s", "2"]);
  await until(() => second.err.includes("waiting for its turn"));
  assert.equal(await term.chat("s", "3", undefined, "--no-wait"), "s");
  const fourth = term.start(["chat", "--session", "s", "4"]);
  await until(() => waiting(term, 3));
  assert.equal((await term.run("chat", "--session", "s", "--timeout", "0.2", "never")).code, 124);
  assert.equal(term.model.requests.length, 1);
  resolve();
  const replies = await Promise.all([first, second, fourth].map(async ({ ended }) => (await ended).out));
  assert.deepEqual(replies, ["re 1\n", "re 2\n", "re 4\n"]);
  assert.deepEqual(texts(term.lines("s")), ["1", "re 1", "2", "re 2", "3", "re 3", "4", "re 4"]);
  await until(async () => !(await term.serverRuns()));
});

test("a message for the server goes to its sender's model, and stop ends it and empties the queue", async (t) => {
  const term = await terminal(t);
  const server = term.start(["--port", "0"]);
  await until(() => server.out && term.serverRuns());
  const { baseUrl, model } = term.model.settings("ollama");
  Object.assign(term.env, { BUTTERCUP_PROVIDER: "ollama", BUTTERCUP_BASE_URL: baseUrl, BUTTERCUP_MODEL: model });
  term.model.script([{ text: "Slowly", hang: true }]);
  const id = await term.ok("chat", "--no-wait", "First");
  assert.equal((await until(() => term.model.last)).provider, "ollama");
  await term.chat(id, "Second", undefined, "--no-wait");
  assert.equal((await term.run("stop", id)).err, "Took off the queue: Second\n");
  await term.model.last.closed;
  assert.equal(await term.chat(id, "Third", ["Yes."]), "Yes.");
  assert.deepEqual(
    term.model.requests.map(({ text }) => text.split("\n").at(-1)),
    ["First", "Third"],
  );
});

test("a message that the server cannot send is kept, and log says why", async (t) => {
  const term = await terminal(t);
  term.model.down = true;
  const id = await term.ok("chat", "--no-wait", "Precious words");
  const kept = await until(() => fs.readdirSync(term.record(id, "inbox")).find((name) => /undelivered/.test(name)));
  assert.match(fs.readFileSync(term.record(id, `inbox/${kept}`), "utf8"), /Precious words/);
  assert.match((await term.run("log")).err, /^The last line failed: Nothing answers at/);
  await until(async () => !(await term.serverRuns()));
});

test("50 seeded kills lose no finished step", async (t) => {
  const term = await terminal(t, "anthropic");
  await term.ok("new", "s");
  let seed = 7250;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const content = (n) => `step ${n}\n`.repeat(150); // short enough that a fast machine never fills the window
  const finished = new Set();
  let [made, least] = [0, 0];
  // A step is finished once the model has been sent its result.
  const hear = ({ messages }) => {
    for (const { role, text } of messages) if (role === "tool" && !text.includes("interrupted")) finished.add(text);
  };
  for (let kill = 0; kill < 50; kill++) {
    const [reached, resolve] = latch();
    const steps = kill % 5 === 0 ? 0 : 1 + random(3); // none: it is killed while it opens the session
    let asked = 0;
    least += Math.max(steps - 1, 0);
    term.model.script((request) => {
      hear(request);
      if (++asked === steps) resolve();
      return write(`steps/${++made}.txt`, content(made));
    });
    const job = term.start(["chat", "--session", "s", `Round ${kill}`]);
    if (steps) await Promise.race([reached, job.ended.then(({ err }) => assert.fail(`kill ${kill}: ${err}`))]);
    await sleep(random(steps ? 20 : 60));
    job.kill("SIGKILL");
    await job.ended;
    if (kill % 7 === 3) fs.appendFileSync(term.record("s", "context.jsonl"), '{"role":"assistant","parts":[{"ty');
    if (kill % 7 === 4) fs.appendFileSync(term.record("s", "events.jsonl"), '{"time":17');
  }
  await term.chat("s", "Are you there?", ["Yes."]);

  const results = term.lines("s").flatMap(({ parts }) => parts.flatMap(({ result }) => result?.text ?? []));
  assert.ok(finished.size >= least && least > 20, `only ${finished.size} steps were finished`);
  for (const text of finished) {
    assert.ok(results.includes(text), text);
    assert.ok(term.read("s", /steps\/\d+\.txt/.exec(text)[0]), text);
  }
  for (const name of fs.readdirSync(term.path("s", "steps"))) {
    assert.equal(term.read("s", `steps/${name}`), content(parseInt(name)));
  }
  assert.ok(!texts(term.lines("s")).some((text) => text?.startsWith("The user ")), "a kill is not an outside edit");
  assert.equal(term.lines("s", "events.jsonl").at(-1).type, "done");
  assert.match(await term.chat("s", "/storage check"), /Nothing is damaged/);
  assert.deepEqual(term.model.rejected, []);
  t.diagnostic(`${finished.size} finished steps of ${made}`);
});

test("a session goes to a tab and back, with its files and its conversation", async (t) => {
  const term = await terminal(t, "anthropic");
  await term.ok("new", "trip", "--agent", "assistant", "--heartbeat", "3600");
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  term.write("trip", "née/raw.bin", bytes);
  await term.chat("trip", "From the terminal", [write("a.txt", "one"), "Terminal reply."]);
  await term.ok("export", "trip", "out.zip");
  await term.ok("export", "trip", "out.zip");

  const tab = await open({ model: term.model, provider: "anthropic" });
  await tab.page.setInputFiles("#import", join(term.cwd, "out.zip"));
  await until(async () => (await tab.list()).includes("a.txt"));
  await tab.page.locator("#transcript").getByText("Terminal reply.").waitFor();
  await tab.send("From the tab", [write("b.txt", "two"), "Tab reply."]);
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.send("/export backup")]);
  await download.saveAs(join(term.cwd, "back.zip"));
  await tab.close();

  assert.equal(await term.ok("import", "back.zip"), "trip-2");
  assert.deepEqual([term.read("trip-2", "a.txt"), term.read("trip-2", "b.txt")], ["one", "two"]);
  assert.deepEqual(fs.readFileSync(term.path("trip-2", "née/raw.bin")), bytes);
  assert.match(await term.ok("sessions"), /^trip-2 +assistant +idle +8 /m);
  assert.match(await term.ok("tasks", "trip-2"), /duty: It waits to be armed/);
  await term.chat("trip-2", "Home again", ["Welcome."]);
  assert.deepEqual(
    term.model.last.messages.filter(({ role, text }) => role !== "tool" && text).map(({ text }) => text),
    ["From the terminal", "Terminal reply.", "From the tab", "Tab reply.", "Home again"],
  );
  assert.deepEqual(term.model.rejected, []);
});
