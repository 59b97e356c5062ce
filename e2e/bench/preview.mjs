// A first preview of a React app beside an edit and the preview that follows it at once. In both, the toolchain is
// loaded and the packages are downloaded.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { react } from "../cdn/apps.mjs";
import { startCdn } from "../cdn/server.mjs";
import { importFiles, openApp, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave } from "./lib/measure.mjs";
import { calls, says, startServer } from "./lib/server.mjs";

/** The spare toolchain warms up in this time, which makes the first preview as quick as it can be. */
const WARMING_MS = 3000;
const PREVIEW = ["preview", { path: "react/index.html" }];

const { dependencies } = createRequire(import.meta.url)("../cdn/node_modules/react-dom/package.json");
/** It downloads every file that the app needs. Its further imports keep the app from using the packages as linked here. */
const DOWNLOADER = ["react", "react/jsx-runtime", "react-dom/client"]
  .concat(["react", "react-dom", `scheduler@${dependencies.scheduler}`].map((name) => `${name}/package.json`))
  .map((name) => `import "${name}";`)
  .join("\n");

const [cdn, model] = [await startCdn(), await startServer()];
let lastCall = 0;

/** Resolves to the time from the model's first call to the result of its last, which must match. It never pauses. */
async function timeCalls(page, expected, ...steps) {
  let start, took, result;
  model.answer = (body) => {
    start ??= performance.now();
    if (steps.length > 0) return calls(++lastCall, ...steps.shift());
    [took, result] = [performance.now() - start, JSON.parse(body).messages.at(-1).content];
    return says(["Done."]);
  };
  await timeLine(page, "Go.");
  assert.match(result, expected);
  return took;
}

const shows = (text) => new RegExp(`^(?=[^]*No errors)[^]*${text}`);

async function run(browser) {
  const page = await openApp(browser, { ...model.settings, ...cdn.settings, network: "on" }, { unwatched: true });
  await importFiles(page, Object.entries({ ...react, "react/download.js": DOWNLOADER }));
  await timeCalls(page, /^It ran/, ["run_agent", { entry: "react/download.js" }]);
  const downloads = cdn.requests.length;
  // The browser has by now optimised the linker on these very packages, which a user's first preview would not find.
  await page.reload();
  await timeCalls(page, /loaded/, ["shell", { command: "echo loaded" }]);
  await sleep(WARMING_MS);

  const first = await timeCalls(page, shows("Garden of 1"), PREVIEW);
  const edit = ["edit", { path: "react/src/App.tsx", old_string: "Garden of", new_string: "Meadow of" }];
  const second = await timeCalls(page, shows("Meadow of 1"), edit, PREVIEW);
  assert.deepEqual(cdn.requests.slice(downloads), [], "a timed preview downloaded something");
  return { first, second };
}

const { ours } = await interleave({ ours: () => withBrowser(run) }).finally(() => cdn.close());
heading("A React app, from the model's call to the preview's result");
compare(["an edit and a preview", ours.second], ["the first preview", ours.first], 0.35);
