// The terminal program beside pi's terminal agent, each given one line in a small git folder. It needs Linux and no browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/command.mjs";
import { writeFolder } from "../eval/folder.mjs";
import { RIVALS } from "../eval/rivals.mjs";
import { temporaryFolder } from "../lib/browser.mjs";
import { build } from "../lib/terminal.mjs";
import { compare, heading, interleave, megabytes, note, verdict } from "./lib/measure.mjs";
import { says, startServer, writes } from "./lib/server.mjs";

const [LINE, STEPS] = ["Go.", 20];
const PI = process.env.BUTTERCUP_PI || "pi";
const [program, model] = [build(readFileSync(join(ROOT, "docs/index.html"))), await startServer()];
const { provider, baseUrl, model: name } = model.settings;

/** In bytes: the most that a process has held in memory so far, and what it now holds that is no file's. */
function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return { peak: 1024 * /VmHWM:\s*(\d+)/.exec(status)[1], own: 1024 * /RssAnon:\s*(\d+)/.exec(status)[1] };
}

async function job(command, { args, env }) {
  const cwd = temporaryFolder();
  writeFolder(cwd, { "README.md": "# A project\n", "package.json": "{}\n" });
  execFileSync("git", ["init", "-q"], { cwd });
  const replies = [...Array.from({ length: STEPS }, (_, n) => writes(n)), says(["Done."])];
  const requests = [];
  model.answer = () => replies[requests.push({ at: performance.now(), memory: memoryOf(child.pid) }) - 1];
  const start = performance.now();
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, LANG: "C.UTF-8", ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  assert.deepEqual([(await once(child, "close"))[0], requests.length], [0, replies.length], errors);
  assert.equal(readdirSync(join(cwd, "src")).length, STEPS);
  return { time: requests[0].at - start, ...requests.at(-1).memory };
}

// Each keeps its home, as a user's does.
const [ourHome, piHome] = [temporaryFolder(), temporaryFolder()];
const env = { HOME: ourHome, BUTTERCUP_PROVIDER: provider, BUTTERCUP_BASE_URL: baseUrl, BUTTERCUP_MODEL: name };
const setup = { url: baseUrl, model: name, window: 1_000_000, seconds: 60, apiKey: "none" };
const [piRun] = RIVALS.pi({ ask: LINE }, setup, piHome);
const contenders = {
  ours: () => job(program, { args: ["chat", "--dir", ".", LINE], env }),
  pi: () => job(PI, { args: piRun.args, env: { ...piRun.env, HOME: piHome } }),
};

heading(`The terminal program, in a job of ${STEPS} steps that each write a file`);
try {
  // Linux maps a file that was just written in pieces of 2 MB, and counts them all. An installed one is read from disk.
  const linked = await contenders.ours();
  execFileSync("sync", [program]);
  execFileSync("dd", [`if=${program}`, "iflag=nocache", "count=0", "status=none"]);
  await interleave(contenders, 1); // fills the system's caches
  const { ours, pi } = await interleave(contenders);
  compare(["from its start to its first request", ours.time], ["pi", pi.time], 0.25);
  compare(["peak memory", ours.peak], ["pi", pi.peak], 0.25, megabytes);
  note(`not counting the programs' own files ${megabytes(ours.own)}; pi ${megabytes(pi.own)}`);
  note(`peak memory straight after linking ${megabytes(linked.peak)}`);
} catch (error) {
  if (error.code !== "ENOENT" || error.path !== PI) throw error;
  verdict("there is no pi to compare with; put it on PATH, or name it in BUTTERCUP_PI", false);
}
