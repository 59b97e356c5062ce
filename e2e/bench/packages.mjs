// The first preview of React with an icon library, with nothing cached and 50 ms for each request. It is beside the same
// in another build of ButterCup, whose index.html BUTTERCUP_BASELINE names, or else beside the least that one request
// after another could take.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fetchPackage } from "../cdn/published.mjs";
import { startCdn } from "../cdn/server.mjs";
import { address } from "../lib/browser.mjs";
import { importFiles, openPage, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading } from "./lib/measure.mjs";
import { calls, says, startServer } from "./lib/server.mjs";

const DELAY_MS = 50;
const dependencies = { react: "19.3.1", "react-dom": "19.3.1", "lucide-react": "1.96.0" };
const APP = {
  "package.json": JSON.stringify({ dependencies }),
  "index.html": `<div id="root"></div><script type="module" src="/main.jsx"></script>`,
  "main.jsx": `import { createRoot } from "react-dom/client"; import { Sun } from "lucide-react";
    createRoot(root).render(<p><Sun /> Sunny</p>);`,
};

const options = { published: true, delay: DELAY_MS };
const [cdn, model] = [await startCdn(options), await startServer()];

/** Resolves to the time from the model's call to the arrival of its result. */
async function firstPreview(browser, url) {
  const page = await openPage(browser, url, { unwatched: true });
  const settings = { ...model.settings, ...cdn.settings, network: "on" };
  await page.evaluate((all) => buttercup.ready.then(() => buttercup.configure(all)), settings);
  await importFiles(page, Object.entries(APP));
  let start, took, result;
  model.answer = (body) => {
    if (!start) return ((start = performance.now()), calls(1, "preview", { path: "index.html" }));
    [took, result] = [performance.now() - start, JSON.parse(body).messages.at(-1).content];
    return says(["Done."]);
  };
  cdn.requests.length = 0;
  await timeLine(page, "Go.");
  assert.match(result, /No errors[^]*Sunny/);
  return { ms: took, requests: cdn.requests.length };
}

try {
  const own = await address("single");
  await withBrowser((browser) => firstPreview(browser, own)); // so that npm has fetched every package
  const ours = await withBrowser((browser) => firstPreview(browser, own));
  const baseline = process.env.BUTTERCUP_BASELINE;
  const { folder } = await fetchPackage("lucide-react", dependencies["lucide-react"]);
  const icons = readdirSync(join(folder, "dist/esm/icons")).filter((name) => name.endsWith("js")).length;
  const other = baseline
    ? await withBrowser((browser) => firstPreview(browser, pathToFileURL(baseline).href))
    : { ms: icons * DELAY_MS, requests: icons };
  heading(`A first preview of React with lucide-react, at ${DELAY_MS} ms a request, in one run`);
  const name = baseline ? "the baseline" : "one icon at a time, by arithmetic";
  compare([`${ours.requests} requests`, ours.ms], [`${name}: ${other.requests}`, other.ms], 0.2);
} finally {
  await cdn.close();
}
