// A first preview of a React app beside a second one, after one edit. In both, the toolchain is loaded and the
// packages are downloaded. Run `make` first.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { react } from "../cdn/apps.mjs";
import { startCdn } from "../cdn/server.mjs";
import { closeAll, open } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";

const RUNS = 5;
const TARGET = 0.25;
/** A model takes at least this long between two calls, and the spare toolchain warms up meanwhile. */
const THINKING_MS = 3000;

const { dependencies } = createRequire(import.meta.url)("../cdn/node_modules/react-dom/package.json");
/** It downloads every file that the app needs. Its further imports keep the app from using the packages as linked here. */
const DOWNLOADER = ["react", "react/jsx-runtime", "react-dom/client"]
  .concat(["react", "react-dom", `scheduler@${dependencies.scheduler}`].map((name) => `${name}/package.json`))
  .map((name) => `import "${name}";`)
  .join("\n");

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The time from the model's call to the arrival of its result. */
async function timePreview(tab, shows) {
  let start, took, result;
  await sleep(THINKING_MS);
  await tab.send("Look", [
    () => ((start = performance.now()), call("preview", { path: "react/index.html" })),
    ({ results }) => ((took = performance.now() - start), (result = results[0].text), "Done."),
  ]);
  assert.ok(result.includes("No errors.") && result.includes(shows), result);
  return took;
}

async function measure(cdn) {
  const tab = await open({ provider: "openai", settings: cdn.settings });
  await tab.write({ ...react, "react/download.js": DOWNLOADER });
  assert.match((await tab.runTool("run_agent", { entry: "react/download.js" })).text, /^It ran/);
  const downloads = cdn.requests.length;
  const first = await timePreview(tab, "Garden of 1");
  await tab.runTool("edit", { path: "react/src/App.tsx", old_string: "Garden of", new_string: "Meadow of" });
  const second = await timePreview(tab, "Meadow of 1");
  assert.deepEqual(cdn.requests.slice(downloads), [], "a timed preview downloaded something");
  await tab.close();
  return { first, second };
}

const cdn = await startCdn();
try {
  const runs = [];
  while (runs.length < RUNS) runs.push(await measure(cdn));
  const [first, second] = ["first", "second"].map((turn) => median(runs.map((run) => run[turn])));
  const share = second / first;
  console.log(
    `preview of a React app, median of ${RUNS} (target: the second in at most ${TARGET} of the first's time)`,
  );
  console.log(
    `  first ${first.toFixed(0)} ms; after one edit ${second.toFixed(0)} ms (${share.toFixed(2)}): ${share <= TARGET ? "met" : "MISSED"}`,
  );
} finally {
  await Promise.all([closeAll(), cdn.close()]);
}
