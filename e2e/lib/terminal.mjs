// Runs the terminal program in a home of its own, beside a scripted model. It needs no browser.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  watch,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildProgram } from "../../scripts/cli.mjs";
import { ROOT } from "../../scripts/command.mjs";
import { call, startModel } from "./model.mjs";

export { call };

const PATIENCE = 60_000;
let program;

/** The last program that was built with no page. Go does not link again over a copy that is up to date. */
const KEPT = join(ROOT, "build/test-program");

function keep(path) {
  mkdirSync(dirname(KEPT), { recursive: true });
  copyFileSync(path, `${KEPT}.${process.pid}`);
  renameSync(`${KEPT}.${process.pid}`, KEPT);
}

/** Builds the program outside the checkout, once for a test file. `html` is the page that it serves. */
export function build(html) {
  if (program) return program;
  const folder = mkdtempSync(join(tmpdir(), "buttercup program "));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  program = join(folder, "buttercup");
  writeFileSync(join(folder, "page"), html ?? readFileSync(join(ROOT, "wasm/cmd/buttercup/page.html")));
  if (!html && existsSync(KEPT)) copyFileSync(KEPT, program);
  buildProgram(program, join(folder, "page"));
  rmSync(join(folder, "page"));
  if (!html) keep(program);
  return program;
}

/** Resolves to the first truthy value of `look`. */
export async function until(look) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(15)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`It never came true: ${look}`);
}

/** A promise, and the function that resolves it. */
export function latch() {
  let resolve;
  return [new Promise((given) => (resolve = given)), resolve];
}

/** A user's terminal for one test, which ends what it has started when the test ends. */
export async function terminal(t, provider = "openai", program = build()) {
  const term = new Terminal(program, await startModel(), provider);
  t.after(() => term.close());
  return term;
}

class Terminal {
  #running = new Set();

  constructor(program, model, provider) {
    Object.assign(this, { program, model, cwd: mkdtempSync(join(tmpdir(), "buttercup test ")) });
    this.home = join(this.cwd, "home");
    const settings = model.settings(provider);
    this.env = {
      BUTTERCUP_HOME: this.home,
      BUTTERCUP_PROVIDER: provider,
      BUTTERCUP_BASE_URL: settings.baseUrl,
      BUTTERCUP_MODEL: settings.model,
      ...(settings.apiKey && { [provider === "anthropic" ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY"]: model.key }),
    };
  }

  /** Starts the program. `out` and `err` grow as it writes, and `ended` resolves to {code, out, err}. */
  start(args, { env, input = "", program = this.program } = {}) {
    const child = spawn(program, args, { cwd: this.cwd, env: { ...this.env, ...env } });
    const job = { out: "", err: "", stdin: child.stdin, pid: child.pid, kill: (signal) => child.kill(signal) };
    child.stdout.setEncoding("utf8").on("data", (text) => (job.out += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (job.err += text));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    this.#running.add(job);
    job.ended = once(child, "close").then(
      ([code]) => (this.#running.delete(job), { code, out: job.out, err: job.err }),
    );
    return job;
  }

  run(...args) {
    return this.start(args).ended;
  }

  /** Runs a command, and kills it at the nth change to a session's own records. Resolves to the number seen. */
  async killAtChange(id, nth, ...args) {
    let seen = 0;
    const watcher = watch(this.record(id, ""), () => ++seen === nth && job.kill("SIGKILL"));
    const job = this.start(args);
    await job.ended;
    watcher.close();
    return seen;
  }

  /** Resolves to what a command printed, which must succeed. */
  async ok(...args) {
    const { code, out, err } = await this.run(...args);
    assert.equal(code, 0, `${args.join(" ")}: ${err}`);
    return out.trimEnd();
  }

  /** Sends a line in a session, to be answered by `turns`. */
  chat(id, line, turns, ...flags) {
    if (turns) this.model.script(turns);
    return this.ok("chat", "--session", id, line, ...flags);
  }

  /** Has the model make one call, and resolves to the text that it then got. */
  async tool(id, name, args, ...flags) {
    await this.chat(id, `Use ${name}.`, [call(name, args), "Done."], ...flags);
    return this.model.last.results[0].text;
  }

  /** The path of a file in a session's workspace. */
  path(id, name = "") {
    return join(this.home, "sessions", id, name);
  }

  /** The path of one of a session's own records. */
  record(id, name) {
    return join(this.home, "_sessions", id, name);
  }

  read(id, name) {
    return existsSync(this.path(id, name)) ? readFileSync(this.path(id, name), "utf8") : undefined;
  }

  write(id, name, text) {
    mkdirSync(dirname(this.path(id, name)), { recursive: true });
    writeFileSync(this.path(id, name), text);
  }

  /** A session's context.jsonl or events.jsonl, every line of which must be whole. */
  lines(id, name = "context.jsonl") {
    const lines = readFileSync(this.record(id, name), "utf8").split("\n");
    assert.equal(lines.pop(), "");
    return lines.map((line) => JSON.parse(line));
  }

  async serverRuns() {
    const follower = this.start(["server"]);
    await until(() => follower.err);
    follower.kill("SIGINT");
    return (await follower.ended).err.startsWith("Following");
  }

  async close() {
    const jobs = [...this.#running];
    for (const job of jobs) job.kill("SIGKILL");
    await Promise.all(jobs.map(({ ended }) => ended));
    if (existsSync(join(this.home, "_server"))) await this.run("server", "stop");
    this.model.close();
    rmSync(this.cwd, { recursive: true, force: true });
  }
}
