// Chromium as a user has it: storage on disk, and no driver listening to the network.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findChromium } from "../../../scripts/install.mjs";
import { address, CHROMIUM_FLAGS, temporaryFolder } from "../../lib/browser.mjs";
import { sum } from "./measure.mjs";

// Without this, the driver keeps sandboxed frames in the page's process, where they start sooner than they do for users.
process.env.PUPPETEER_TEST_EXPERIMENTAL_CHROME_FEATURES = "true";

/** Gives `use` a browser on a profile, a new one unless it is named, and closes it afterwards. */
export async function withBrowser(use, userDataDir = temporaryFolder()) {
  const browser = await puppeteer.launch({
    executablePath: await findChromium(),
    args: [...CHROMIUM_FLAGS, "--no-sandbox", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"],
    defaultViewport: { width: 1280, height: 800 },
    networkEnabled: false,
    protocolTimeout: 0,
    timeout: 0,
    userDataDir,
  });
  try {
    await settle(browser);
    return await use(browser);
  } finally {
    await browser.close();
  }
}

/** The processor time, in ms, of all the browser's processes so far. */
export async function processorTime(browser) {
  const session = await browser.target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return 1000 * sum(processInfo.map(({ cpuTime }) => cpuTime));
}

/** Waits, for up to 3 s, until the browser has finished what came before, such as its own start. */
export async function settle(browser) {
  for (let tries = 10, before = await processorTime(browser); tries > 0; tries--) {
    await sleep(300);
    const now = await processorTime(browser);
    if (now - before < 25) return;
    before = now;
  }
}

/**
 * Opens an address. `init` runs before the page's scripts. The driver holds up each new worker and frame until it has
 * attached to it, so where their start is timed, `unwatched` keeps it away from them.
 */
export async function openPage(browser, url, { init, unwatched } = {}) {
  const page = await browser.newPage();
  if (unwatched)
    await page._client().send("Target.setAutoAttach", { autoAttach: false, waitForDebuggerOnStart: false });
  page.on("pageerror", (error) => assert.fail(error));
  await page.evaluateOnNewDocument(() => {
    /** Resolves once all that has been put in the page so far is painted. */
    window.painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  });
  if (init) await page.evaluateOnNewDocument(init);
  await page.goto(url, { timeout: 0 });
  return page;
}

/** Opens the single file, on a port of its own and so with empty storage. */
export async function openApp(browser, settings, options) {
  const page = await openPage(browser, await address("single"), options);
  await page.evaluate(() => buttercup.ready);
  if (settings) {
    const { ok, text } = await page.evaluate((all) => buttercup.configure(all), settings);
    assert.ok(ok, text);
  }
  return page;
}

/** The core's worker. */
export const core = (page) => page.workers().at(-1);

/** Sends a line, and resolves to its answer and the time, taken inside the page, until that is painted. */
export async function timeLine(page, line) {
  const { ok, text, time } = await page.evaluate(async (line) => {
    const start = performance.now();
    const done = await buttercup.send(line);
    await window.painted();
    return { ...done, time: performance.now() - start };
  }, line);
  assert.ok(ok, text);
  return { text, time };
}

/** Imports a list of [path, text]. */
export const importFiles = (page, files) =>
  page.evaluate((json) => buttercup.files.write(Object.fromEntries(JSON.parse(json))), JSON.stringify(files));
