"use strict";
/* exported Pace */

/**
 * Waiting: for time, for frames, and for the page to come to rest.
 *
 * People turn to another tab while the agent works. A browser then slows timers and stops animation frames, and
 * every game would look blank. So time is kept by a worker, and while the agent looks, missing frames are made up.
 */
const Pace = (() => {
  const QUIET_MS = 120;
  /** A page that never rests, such as a game, is looked at after this long. */
  const RESTLESS_MS = 600;
  const LOADING_MS = 8000;
  const FRAME_MS = 16;
  /** With no real frame for this long, the browser is taken to have stopped them. */
  const STALLED_MS = 250;
  const CLOCK = "onmessage = ({ data, ports }) => setTimeout(() => ports[0].postMessage(0), data)";
  const RealWorker = Worker;
  const realFrame = requestAnimationFrame.bind(window);
  const realCancel = cancelAnimationFrame.bind(window);
  /** @type {Map<number, FrameRequestCallback>} */
  const due = new Map();
  /** @type {Worker | undefined} */
  let clock;

  /** @param {number} ms @returns {Promise<unknown>} */
  function sleep(ms) {
    clock ??= new RealWorker(URL.createObjectURL(new Blob([CLOCK])));
    const { port1, port2 } = new MessageChannel();
    clock.postMessage(ms, [port2]);
    return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
  }

  function start() {
    window.requestAnimationFrame = (callback) => {
      const id = realFrame((time) => (due.delete(id), callback(time)));
      due.set(id, callback);
      return id;
    };
    window.cancelAnimationFrame = (id) => (due.delete(id), realCancel(id));
  }

  function makeUpFrame() {
    const time = performance.now();
    for (const [id, callback] of [...due]) {
      if (!due.delete(id)) continue;
      realCancel(id);
      try {
        callback(time);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Keeps animation frames coming until some work is done. @template T @param {Promise<T>} work */
  function driving(work) {
    let done = false;
    (async () => {
      /** When the real frame that is awaited was asked for; 0 once it has come. */
      let asked = 0;
      while (!done) {
        if (!asked) {
          asked = performance.now();
          realFrame(() => (asked = 0));
        }
        await sleep(FRAME_MS);
        if (asked && (document.hidden || performance.now() - asked > STALLED_MS)) makeUpFrame();
      }
    })();
    return work.finally(() => (done = true));
  }

  async function frames(count = 1) {
    for (let i = 0; i < count; i++) await new Promise((resolve) => requestAnimationFrame(resolve));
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

  return { start, sleep, frames, rest, driving, loading };
})();
