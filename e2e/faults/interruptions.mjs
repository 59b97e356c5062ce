// A run is cut short at a random moment: by a reload, a closed tab, a killed browser, another tab or a crash.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { address, launchOn, open, startModel, temporaryFolder } from "../lib/index.mjs";
import { beside, Job, pick } from "./job.mjs";

const settings = { maxSteps: 1000 };

/** Runs the job up to a moment that the label decides: a few steps, and then part of one. */
export async function runUntilMoment(job, tab, label) {
  const stepTime = await job.start(tab, 2 + pick(`steps ${label}`, 4));
  await sleep(stepTime * (pick(`moment ${label}`, 100) / 100));
}

/** Repeats a fault. `fault` resolves to the tab in which the work goes on. */
async function repeat(t, times, tab, fault) {
  const job = new Job();
  for (let round = 0; round < times; round++) {
    await runUntilMoment(job, tab, `${t.name} ${round}`);
    tab = await fault(tab, round, job);
    await tab.ready();
    await job.verify(tab);
  }
  const { confirmed, savedUntold } = job.counts;
  t.diagnostic(`${times} faults; ${confirmed} confirmed saves kept; ${savedUntold} more saved but not yet confirmed`);
  await tab.close();
}

/** The page in a browser of its own, with its storage on disk. */
export const launch = async (profile, model, url) => beside({ context: await launchOn(profile), model, url });

/** Finds the browser's processes beforehand, so that all of them end at one moment. */
export async function prepareKill({ context }) {
  const session = await context.browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const leader = processInfo.find(({ type }) => type === "browser").id;
  return async () => {
    process.kill(-leader, "SIGKILL");
    await once(context, "close");
  };
}

/** Each makes one of Go's calls into JavaScript throw: the first ends in a panic, the second in a trap. */
const CRASHES = [
  () => {
    const post = self.postMessage;
    self.postMessage = (message, ...rest) => {
      if (message.kind === "events") throw new Error("a test broke the line");
      post(message, ...rest);
    };
  },
  () => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("a test broke the clock");
    };
  },
];

async function crash({ page }, kind) {
  const closed = once(page.workers()[0], "close");
  await page
    .workers()[0]
    .evaluate(CRASHES[kind % CRASHES.length])
    .catch((error) => assert.match(error.message, /closed|destroyed/));
  await page.evaluate(() => void buttercup.send("/queue").catch(() => {}));
  await closed;
}

export function interruptions({ reloads, kills, takeOvers, crashes }) {
  test("a reload or a closed tab loses no confirmed save", async (t) => {
    await repeat(t, reloads, await open({ from: "disk", settings }), async (tab, round) => {
      if (round % 2 === 0) return tab.page.reload().then(() => tab);
      await tab.page.close();
      return beside(tab);
    });
  });

  test("a killed browser loses no confirmed save", async (t) => {
    const [profile, model, url] = [temporaryFolder(), await startModel(), await address("disk")];
    t.after(() => model.close());
    let tab = await launch(profile, model, url);
    await tab.configure({ ...model.settings("vllm"), ...settings });
    let kill = await prepareKill(tab);
    await repeat(t, kills, tab, async () => {
      await kill();
      kill = await prepareKill((tab = await launch(profile, model, url)));
      return tab;
    });
  });

  test("a second tab takes over in the middle of a request, and the first stops", async (t) => {
    const first = await open({ settings });
    let waiting = await beside(first);
    await waiting.button("TAKE OVER").waitFor();
    await repeat(t, takeOvers, first, async (old, _, job) => {
      const next = waiting;
      await next.button("TAKE OVER").dispatchEvent("click");
      assert.match(await job.ended, /Another tab has taken over/);
      assert.match(await old.page.innerText("#banner"), /Another tab has taken over/);
      await assert.rejects(old.write({ "late.txt": "no" }), /taken over/);
      await old.page.reload();
      await (waiting = old).button("TAKE OVER").waitFor();
      return next;
    });
  });

  test("a core that crashes starts again by itself from the last save", async (t) => {
    await repeat(t, crashes, await open({ settings }), async (tab, round) => {
      await crash(tab, round);
      await tab.page.getByText(/crashed .* restarted from the last save/).waitFor();
      await tab.button("OK").click();
      tab.errors = tab.errors.filter((error) => !/a test broke|Go program has already exited/.test(error));
      await tab.page.evaluate(() => {
        const now = Date.now;
        Date.now = () => now() + 61_000; // crashes that come close together are not restarted
      });
      return tab;
    });
  });

  test("a core that keeps crashing is left dead, and an empty workspace leads back to the work", async (t) => {
    const tab = await open({ configure: false });
    t.after(() => tab.close());
    for (const n of [0, 1, 2]) {
      await tab.write({ [`${n}.txt`]: "kept" });
      await crash(tab, n);
    }
    await tab.page.getByText(/keeps crashing/).waitFor();
    await Promise.all([tab.page.waitForEvent("load"), tab.button("OPEN AN EMPTY WORKSPACE").click()]);
    await tab.ready();
    assert.deepEqual(await tab.list(), []);
    await tab.send("/workspace switch main");
    await tab.reload();
    assert.deepEqual(await tab.list(), ["0.txt", "1.txt", "2.txt"]);
  });
}
