// One scripted request, run by ButterCup, by the peer and by bare fetch, each in a new tab of one browser.
import assert from "node:assert/strict";
import { core, openApp, processorTime, settle, timeLine, withBrowser } from "./chromium.mjs";
import { interleave } from "./measure.mjs";
import { meterFetch, openPeer } from "./peer.mjs";

/** The least that any client does: post a history that grows, and parse each event. */
async function bareFetch({ baseUrl }, requests) {
  const [start, messages] = [performance.now(), []];
  while (messages.length < requests) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(messages) };
    const response = await fetch(`${baseUrl}/chat/completions`, options);
    const message = { text: "", calls: [] };
    let rest = "";
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (rest + piece).split("\n\n");
      rest = events.pop();
      for (const event of events.filter((text) => text !== "data: [DONE]")) {
        const { content = "", tool_calls = [] } = JSON.parse(event.slice("data: ".length)).choices[0]?.delta ?? {};
        message.text += content;
        message.calls.push(...tool_calls);
      }
    }
    messages.push(message);
  }
  return { text: messages.at(-1).text, time: performance.now() - start };
}

function watchLongTasks() {
  window.longest = 0;
  new PerformanceObserver((list) => {
    window.longest = Math.max(window.longest, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}

/**
 * Resolves to the figures of `ours`, `peer` and `bare`: `time`, and the whole browser's `processor` time.
 * `after` checks ButterCup's page, and may add figures.
 */
export function race(model, { replies, answer, after }) {
  const { settings } = model;
  return withBrowser((browser) => {
    async function lap(page, ask, finish) {
      model.script(replies);
      await settle(browser);
      const before = await processorTime(browser);
      const { text, time } = await ask();
      const processor = (await processorTime(browser)) - before;
      assert.ok(text === answer, `the reply did not arrive whole: ${text.slice(0, 200)}`);
      const more = await finish?.();
      await page.close();
      return { time, processor, ...more };
    }
    async function inPeerPage(ask, ...args) {
      const page = await openPeer(browser);
      await page.evaluate(meterFetch);
      return lap(page, () => page.evaluate(ask, settings, ...args));
    }
    return interleave({
      async ours() {
        const page = await openApp(browser, { ...settings, maxSteps: replies.length });
        await core(page).evaluate(meterFetch);
        await settle(browser);
        await page.evaluate(watchLongTasks);
        const finish = async () => ({ longest: await page.evaluate(() => window.longest), ...(await after(page)) });
        return lap(page, () => timeLine(page, "Go."), finish);
      },
      peer: () => inPeerPage((settings) => window.ask(settings, "Go.")),
      bare: () => inPeerPage(bareFetch, replies.length),
    });
  });
}
