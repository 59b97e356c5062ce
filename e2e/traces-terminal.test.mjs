// buttercup adapters, trace and flow, as the built program answers them.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../scripts/command.mjs";
import { call, terminal, until } from "./lib/terminal.mjs";

const CODEX = join(ROOT, "wasm/internal/eval/trace/adapter/testdata/codex.jsonl");

const GREETS = `name: Greets
input: Greet the world
files: { hello.txt: Hello }
expect:
  - { file: hello.txt, equals: "Hello, world" }
replies:
  - calls: [{ tool: shell, args: { command: "printf ', world' >> hello.txt" } }]
`;

/** A terminal whose folder holds these files. */
async function withFiles(t, files) {
  const term = await terminal(t);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(term.cwd, name), text);
  return term;
}

async function refuses(term, code, message, ...args) {
  const got = await term.run(...args);
  assert.match(got.err, message);
  assert.deepEqual([got.code, got.out], [code, ""]);
}

test("adapters lists the registry", async (t) => {
  const term = await terminal(t);
  assert.match(await term.ok("adapters"), /^claude-code +Claude Code +5 \(hints\) +true/m);
  const all = JSON.parse(await term.ok("adapters", "--json"));
  assert.equal(all.find(({ id }) => id === "codex").available, true);
  assert.equal(Object.keys(all[0]).join(), "id,name,capability,signals,description,docs,available");
});

test("trace ingest, summary and export read a file or standard input", async (t) => {
  const term = await terminal(t);
  const events = (await term.ok("trace", "ingest", CODEX)).split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([events[0].event_type, events.at(-1).event_type], ["RunStarted", "RunFinished"]);
  assert.ok(events.every(({ run_id, adapter_id }) => run_id === "s" && adapter_id === "codex"));
  assert.deepEqual(events.find(({ tool_name }) => tool_name === "price").args, { item: "milk" });

  const input = await term.ok("trace", "export", "--adapter", "codex", CODEX);
  const { hints, ...summary } = JSON.parse(
    (await term.start(["trace", "summary", "--json", "-"], { input }).ended).out,
  );
  const { adapter_id, tool_calls, tool_errors, input_tokens, output_tokens } = summary;
  assert.deepEqual(
    [adapter_id, tool_calls, tool_errors, input_tokens, output_tokens, hints.map(({ rule }) => rule)],
    ["atif", ["update_plan", "price", "price", "apply_patch"], 2, 6000, 50, ["repeated_call"]],
  );

  await term.ok("new", "own");
  await term.chat("own", "List", [call("list"), "Nothing."]);
  assert.match(await term.ok("trace", "summary", term.record("own", "context.jsonl")), /buttercup[^]*1 call, 0 failed/);
});

test("a bad trace is refused or read in part, and its text gives the terminal no orders", async (t) => {
  const asks = JSON.stringify({ role: "assistant", tool_calls: [{ id: "a", name: "\x1b[2J" }] });
  const term = await withFiles(t, { "cut.jsonl": `${asks}\n{"role":"to`, "other.json": "{}" });
  const { code, out, err } = await term.run("trace", "summary", "cut.jsonl");
  assert.deepEqual([code, err], [0, "cut.jsonl: line 2 is cut off\n"]);
  assert.match(out, /\uFFFD\[2J got no result/);
  await refuses(term, 1, /other.json: its format is unknown.*Claude Code/, "trace", "ingest", "other.json");
  await refuses(term, 1, /its format is codex, not otlp/, "trace", "ingest", "--adapter", "otlp", CODEX);
  await refuses(term, 1, /no such file/, "trace", "summary", "gone.json");
  await refuses(term, 2, /usage: buttercup trace summary FILE/, "trace", "summary");
});

test("flow run replays, runs --live, and reports every flow in --junit", async (t) => {
  const term = await withFiles(t, { "a.yaml": GREETS, "typo.yaml": GREETS.replace("equals", "equal") });
  assert.match(await term.ok("flow", "run", "a.yaml"), /^PASS Greets \(replay\)/);
  assert.deepEqual(term.model.requests, []);

  term.model.script([call("write", { path: "hello.txt", content: "Hello, moon" }), "Done."]);
  const { code, out, err } = await term.run("flow", "run", "typo.yaml", "a.yaml", "--live", "--junit", "out/all.xml");
  assert.equal(code, 1);
  assert.match(err, /typo.yaml: line 5: .*the nearest is equals/);
  assert.match(out, /^FAIL Greets \(live\)[^]*is "Hello, moon", not "Hello, world"[^]*0 of 2 flows passed/);
  assert.match(readFileSync(join(term.cwd, "out/all.xml"), "utf8"), /<testsuites tests="2" failures="1" errors="1"/);
  assert.ok(!existsSync(join(term.home, "sessions")));

  await refuses(term, 2, /would write over a.yaml/, "flow", "run", "--junit", "a.yaml", "typo.yaml");
  await refuses(term, 2, /not both/, "flow", "run", "a.yaml", "--live", "--trace", CODEX);
  await refuses(term, 2, /one is empty/, "flow", "run", "a.yaml", "--trace", "");
});

test("a flow's command runs only with --allow-command, never with --trace, and ends on Ctrl+C", async (t) => {
  const flow = (command) => `name: Notes\ncommand: ${command}\nexpect: [{ called: apply_patch, succeeded: true }]`;
  const term = await withFiles(t, {
    "run.jsonl": readFileSync(CODEX),
    "a.yaml": flow('cd "$FLOW_DIR"; echo > ran; /bin/cat run.jsonl'),
    "slow.yaml": flow('echo > "$FLOW_DIR/began"; /bin/sleep 600'),
  });
  await refuses(term, 1, /add --allow-command:\n {2}cd /, "flow", "run", "a.yaml");
  assert.match(await term.ok("flow", "run", "a.yaml", "--allow-command", "--trace", CODEX), /^PASS.*saved trace/);
  assert.ok(!existsSync(join(term.cwd, "ran")));
  assert.match(await term.ok("flow", "run", "a.yaml", "--allow-command"), /^PASS Notes \(live\)/);
  assert.ok(existsSync(join(term.cwd, "ran")));

  const job = term.start(["flow", "run", "slow.yaml", "--allow-command"]);
  await until(() => existsSync(join(term.cwd, "began")));
  job.kill("SIGINT");
  assert.equal((await job.ended).code, 130);
});

test("a flow tests the agent of the workspace that it lies in", async (t) => {
  const term = await terminal(t);
  await term.ok("new", "s");
  const inSession = (name) => join(term.home, "sessions", "s", name);
  writeFileSync(inSession("AGENTS.md"), "Greet warmly.");
  await term.chat("s", "Greet", [call("write", { path: "hello.txt", content: "Hello" }), "Done."]);
  await term.chat("s", "/flow save flows/greet.yaml", []);
  const flow = inSession("flows/greet.yaml");
  assert.match(await term.ok("flow", "run", flow), /^PASS/);

  writeFileSync(inSession("AGENTS.md"), "Never greet.");
  assert.match((await term.run("flow", "run", flow)).out, /^FAIL[^]*AGENTS.md is as it was/);
  term.model.script([call("write", { path: "hello.txt", content: "Hello" }), "Done."]);
  assert.match(await term.ok("flow", "run", flow, "--live"), /^PASS/);
  assert.match(JSON.stringify(term.model.requests.at(-1)), /Never greet/);

  writeFileSync(inSession(".buttercup/tools.md"), "read");
  writeFileSync(join(term.cwd, "a.yaml"), GREETS);
  assert.match(await term.ok("flow", "run", "a.yaml"), /^PASS/);
  assert.match((await term.run("flow", "run", "a.yaml", "--dir", inSession(""))).out, /^FAIL/);
  await refuses(term, 1, /gone: no such file/, "flow", "run", "a.yaml", "--dir", "gone");
});
