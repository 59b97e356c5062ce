// How much source text localStorage holds when there is no IndexedDB. The figure is the same in every run.
import assert from "node:assert/strict";
import { importFiles, openApp, timeLine, withBrowser } from "./lib/chromium.mjs";
import { heading, megabytes, sum, verdict } from "./lib/measure.mjs";
import { sourceBatches } from "./lib/sources.mjs";

const BATCH = 2 ** 19;
const size = (files) => sum(files.map(([, text]) => Buffer.byteLength(text)));
const fileCount = (page) => page.evaluate(async () => (await buttercup.files.list()).length);

/** Resolves to the batches that `keep` took before it refused one. */
async function fill(keep) {
  const kept = [];
  for (const batch of sourceBatches(BATCH)) {
    const refusal = await keep(batch).catch((error) => error);
    if (refusal) {
      assert.match(refusal.message, /storage is full|quota/);
      return kept;
    }
    kept.push(batch);
  }
  assert.fail("the source ran out before the storage did");
}

const { ours, plain } = await withBrowser(async (browser) => {
  const page = await openApp(browser, null, {
    init: () => Object.defineProperty(window, "indexedDB", { value: undefined }),
  });
  const batches = await fill((batch) => importFiles(page, batch));
  await page.reload({ timeout: 0 });
  assert.match((await timeLine(page, "/storage check")).text, /Nothing is damaged/);
  assert.equal(await fileCount(page), batches.flat().length);
  for (let step = 0; step < 25; step++) await timeLine(page, "/undo");
  assert.equal(await fileCount(page), batches.slice(0, -25).flat().length);

  const other = await openApp(browser);
  const asJSON = (batch) => other.evaluate((files) => localStorage.setItem(files[0][0], JSON.stringify(files)), batch);
  return { ours: size(batches.flat()), plain: size((await fill(asJSON)).flat()) };
});
heading("Source text in localStorage alone, with 25 steps of undo");
verdict(`ButterCup ${megabytes(ours)}; plain JSON ${megabytes(plain)}; at least 20 MB`, ours >= 20 * 2 ** 20);
