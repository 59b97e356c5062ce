// A first preview of a React app beside a second one, after one edit. In both, the toolchain is loaded and the
// packages are downloaded.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { react } from "../cdn/apps.mjs";
import { startCdn } from "../cdn/server.mjs";
import { importFiles, openApp, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave } from "./lib/measure.mjs";
import { calls, says, startServer } from "./lib/server.mjs";

/** A model takes at least this long between two calls, and the spare toolchain warms up meanwhile. */
const THINKING_MS = 3000;

const { dependencies } = createRequire(import.meta.url)("../cdn/node_modules/react-dom/package.json");
/** It downloads every file that the app needs. Its further imports keep the app from using the packages as linked here. */
const DOWNLOADER = ["react", "react/jsx-runtime", "react-dom/client"]
  .concat(["react", "react-dom", `scheduler@${dependencies.scheduler}`].map((name) => `${name}/package.json`))
  .map((name) => `import "${name}";`)
  .join("\n");

const [cdn, model] = [await startCdn(), await startServer()];
let lastCall = 0;

/** Resolves to the time from the model's call to the arrival of its result, which must match. */
async function timeCall(page, name, args, expected) {
  let start, took, result;
  model.answer = (body) => {
    if (!start) return ((start = performance.now()), calls(++lastCall, name, args));
    [took, result] = [performance.now() - start, JSON.parse(body).messages.at(-1).content];
    return says(["Done."]);
  };
  await timeLine(page, "Go.");
  assert.match(result, expected);
  return took;
}

async function timePreview(page, expected) {
  await sleep(THINKING_MS);
  return timeCall(page, "preview", { path: "react/index.html" }, new RegExp(`^(?=[^]*No errors)[^]*${expected}`));
}

async function run(browser) {
  const page = await openApp(browser, { ...model.settings, ...cdn.settings, network: "on" }, { unwatched: true });
  await importFiles(page, Object.entries({ ...react, "react/download.js": DOWNLOADER }));
  await timeCall(page, "run_agent", { entry: "react/download.js" }, /^It ran/);
  const downloads = cdn.requests.length;
  // The browser has by now optimised the linker on these very packages, which a user's first preview would not find.
  await page.reload();
  await timeCall(page, "shell", { command: "echo loaded" }, /loaded/);

  const first = await timePreview(page, "Garden of 1");
  await timeCall(page, "edit", { path: "react/src/App.tsx", old_string: "Garden of", new_string: "Meadow of" }, /App/);
  const second = await timePreview(page, "Meadow of 1");
  assert.deepEqual(cdn.requests.slice(downloads), [], "a timed preview downloaded something");
  return { first, second };
}

const { ours } = await interleave({ ours: () => withBrowser(run) }).finally(() => cdn.close());
heading("A React app's preview, from the model's call to its result");
compare(["after one edit", ours.second], ["the first", ours.first], 0.25);
