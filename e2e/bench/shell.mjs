// What a shell command and a WASI program take in the tab.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { open, ROOT, temporaryFolder } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";
import { heading, ms, note, RUNS } from "./lib/measure.mjs";

/** A model takes at least this long between two calls, and the spare toolchain starts meanwhile. */
const THINKING_MS = 3000;

function buildProgram() {
  const folder = temporaryFolder();
  const args = [
    "build",
    "-buildvcs=false",
    "-o",
    join(folder, "p.wasm"),
    "./wasm/internal/exec/shell/testdata/program",
  ];
  execFileSync("go", args, { cwd: ROOT, env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm" } });
  return readFileSync(join(folder, "p.wasm"));
}

/** The time from the model's call to the arrival of its result, and that result. */
async function time(tab, command) {
  let start, took, result;
  await sleep(THINKING_MS);
  await tab.send("Run it", [
    () => ((start = performance.now()), call("shell", { command, timeout_ms: 600_000 })),
    ({ results }) => ((took = performance.now() - start), ([result] = results), "Done."),
  ]);
  assert.ok(!result.isError, result.text);
  return { took, text: result.text };
}

const tab = await open({ provider: "openai" });
const source = Array.from({ length: 1000 }, (_, n) => [`src/${n % 20}/${n}.js`, `let a${n};\n`.repeat(200)]);
await tab.write({ "p.wasm": buildProgram(), ...Object.fromEntries(source) });
await time(tab, "true");
heading("The shell in a tab, from the model's call to its result. The program prints a hash and its own microseconds");
for (const command of ["true", "grep -rl a999 src", "./p.wasm hash 64"]) {
  const runs = [];
  while (runs.length < Math.min(RUNS, 3)) runs.push(await time(tab, command));
  const { took, text } = runs.toSorted((a, b) => a.took - b.took)[runs.length >> 1];
  note(`${command}: ${ms(took)} (${text})`);
}
