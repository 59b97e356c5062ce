// A warm `npm test` of a small library, in the tab and in the real Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { atHand } from "../cdn/published.mjs";
import { startCdn } from "../cdn/server.mjs";
import { open } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";
import { fetchProject, filesOf, installedIn } from "../published/project.mjs";
import { compare, heading, median, RUNS } from "./lib/measure.mjs";

/** A model takes at least this long between two calls, and the spare toolchain starts meanwhile. */
const THINKING_MS = 2000;
const PASSED = /# pass {2}153\n/;

const folder = await fetchProject({ id: "minimist@1.2.8", command: "tape 'test/**/*.js'" });
for (const [id, place] of installedIn(folder)) atHand.set(id, place);
const cdn = await startCdn({ published: true });
const tab = await open({ provider: "openai", settings: { ...cdn.settings, network: "on" } });
await tab.write(filesOf(folder));

async function inTab() {
  let start, took, result;
  await sleep(THINKING_MS);
  await tab.send("Test it", [
    () => ((start = performance.now()), call("shell", { command: "npm test", timeout_ms: 100_000 })),
    ({ results }) => ((took = performance.now() - start), ([result] = results), "Done."),
  ]);
  assert.match(result.text, PASSED);
  return took;
}

function inNode() {
  const start = performance.now();
  assert.match(execFileSync("npm", ["test"], { cwd: folder, encoding: "utf8" }), PASSED);
  return performance.now() - start;
}

const [ours, real] = [[], []];
try {
  await inTab();
  while (ours.length < RUNS) {
    real.push(inNode());
    ours.push(await inTab());
  }
} finally {
  await cdn.close();
}
heading("A warm npm test of minimist, with tape: from the model's call to its result, and the real npm's whole run");
compare(["ButterCup", median(ours)], [`Node ${process.version}`, median(real)], 3);
