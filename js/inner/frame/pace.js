"use strict";
/* exported Pace */

/** Waiting: for time, for frames, and for the page to come to rest. */
const Pace = (() => {
  const QUIET_MS = 120;
  /** A page that never rests, such as a game, is looked at after this long. */
  const RESTLESS_MS = 600;
  const LOADING_MS = 8000;
  const realSetTimeout = setTimeout.bind(window);
  const realFrame = requestAnimationFrame.bind(window);

  /** @param {number} ms @returns {Promise<void>} */
  const sleep = (ms) => new Promise((resolve) => realSetTimeout(resolve, ms));

  /** Waits for animation frames, or for a while where the tab gets none. */
  async function frames(count = 1) {
    for (let i = 0; i < count && !document.hidden; i++) await Promise.race([new Promise(realFrame), sleep(250)]);
  }

  const loading = () =>
    Host.busy() ||
    document.readyState !== "complete" ||
    document.fonts.status === "loading" ||
    [...document.images].some((image) => !image.complete && image.loading !== "lazy");

  /** A transition that is halfway would be photographed halfway. */
  const moving = () =>
    document
      .getAnimations()
      .some((animation) => animation.playState === "running" && animation.effect?.getTiming().iterations !== Infinity);

  async function rest() {
    const start = performance.now();
    let [loaded, changed] = [start, start];
    const observer = new MutationObserver(() => (changed = performance.now()));
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (let now = start; now - start < LOADING_MS; now = performance.now()) {
      if (loading()) loaded = changed = now;
      if (moving()) changed = now;
      if (now - changed >= QUIET_MS || now - loaded >= RESTLESS_MS) break;
      await sleep(20);
    }
    observer.disconnect();
    await frames(2);
  }

  return { sleep, frames, rest };
})();
