// Opening a long conversation: a switch to its workspace, just after a reload, until it is painted.
// The reload itself is left out, because it would hide the difference.
import assert from "node:assert/strict";
import { openApp, settle, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave } from "./lib/measure.mjs";
import { says, startServer, writes } from "./lib/server.mjs";

const model = await startServer();
/** With its line and its answer, a request is 50 messages. */
const STEPS = 24;

async function converse(page, messages) {
  await timeLine(page, `/workspace new of${messages}`);
  for (let request = 0; request < messages / 50; request++) {
    const steps = Array.from({ length: STEPS }, (_, n) => writes(request * 200 + n));
    model.script([...steps, says([`That was request ${request} of ${messages} messages.`])]);
    await timeLine(page, "Go on.");
  }
}

const { short, long } = await withBrowser(async (browser) => {
  const page = await openApp(browser, { ...model.settings, autoCompact: false });
  async function open(messages) {
    await timeLine(page, "/workspace switch main");
    await page.reload({ timeout: 0 });
    await page.evaluate(() => buttercup.ready);
    await settle(browser);
    const { time } = await timeLine(page, `/workspace switch of${messages}`);
    const shown = await page.$eval("#transcript", ({ textContent }) => textContent);
    assert.ok(shown.includes(`request ${messages / 50 - 1} of ${messages} messages`));
    return { time };
  }
  await converse(page, 200);
  await converse(page, 2000);
  return interleave({ short: () => open(200), long: () => open(2000) });
});
heading("Opening a transcript that was never compacted");
compare(["2,000 messages", long.time], ["200", short.time], 2);
