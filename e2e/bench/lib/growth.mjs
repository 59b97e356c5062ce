// How a job's cost grows: its time and memory at one size and at ten times that, and its longest hold on the page.
import { openApp, processorTime, settle, withBrowser } from "./chromium.mjs";
import { compare, heading, interleave, megabytes, ms, note, RUNS, verdict } from "./measure.mjs";
import { memoryOf } from "./memory.mjs";

const MOST_GROWTH = 12;
const LONGEST_TASK_MS = 100;

/** The browser reports only tasks of over 50 ms. */
function watchTasks() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    window.longestTask = Math.max(window.longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}

/**
 * Runs a job at `size` and at ten times that, each time in a new tab with `settings`, and prints the verdicts.
 * `prepare(page, size)` is not timed. `work(page, size)` resolves to `{time}`, as `timeLine` does.
 * `check(page, size)` then asserts that the work was done. Set `reloads` if the work starts with a reload.
 */
export async function growth(title, { size, settings, prepare, work, check, reloads }) {
  async function trial(browser, size) {
    const page = await openApp(browser, settings);
    await prepare?.(page, size);
    await settle(browser);
    await (reloads ? page.evaluateOnNewDocument(watchTasks) : page.evaluate(watchTasks));
    const before = await processorTime(browser);
    const { time } = await work(page, size);
    await settle(browser);
    const processor = (await processorTime(browser)) - before;
    const [longest, nodes] = await page.evaluate(() => [window.longestTask, document.querySelectorAll("*").length]);
    const { total: memory } = await memoryOf(page);
    await check?.(page, size);
    await page.close();
    return { time, processor, longest, nodes, memory };
  }
  const { small, large } = await withBrowser((browser) =>
    interleave({ small: () => trial(browser, size), large: () => trial(browser, 10 * size) }, Math.min(RUNS, 3)),
  );
  const [few, many] = [size, 10 * size].map((count) => count.toLocaleString("en"));
  heading(title);
  compare([`at ${many}`, large.time], [`at ${few}`, small.time], MOST_GROWTH);
  compare([`memory at ${many}`, large.memory], [`at ${few}`, small.memory], MOST_GROWTH, megabytes);
  const longest = Math.max(small.longest, large.longest);
  const held = longest ? ms(longest) : "under 50 ms";
  verdict(`the page's longest task ${held}, at most ${LONGEST_TASK_MS}`, longest <= LONGEST_TASK_MS);
  note(`processor time ${ms(large.processor)} and ${ms(small.processor)}; ${large.nodes} and ${small.nodes} elements`);
}
