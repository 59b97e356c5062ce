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
  /** A page that has used none of these has nothing on its way, and is at rest sooner. */
  const DEFERRERS = `setTimeout setInterval requestAnimationFrame requestIdleCallback fetch XMLHttpRequest Worker
    WebSocket EventSource FileReader Image Audio AudioContext createImageBitmap`.split(/\s+/);
  const PLAIN_QUIET_MS = 30;
  /** A page that never rests, such as a game, is looked at after this long. */
  const BUSY_PAGE_MS = 600;
  const LOADING_MS = 8000;
  const LAYOUT_MS = 2000;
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
  let quietMs = PLAIN_QUIET_MS;

  /** @param {number} ms @returns {Promise<unknown>} */
  function sleep(ms) {
    clock ??= new RealWorker(URL.createObjectURL(new Blob([CLOCK])));
    const { port1, port2 } = new MessageChannel();
    clock.postMessage(ms, [port2]);
    return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
  }

  /** @param {FrameRequestCallback} callback */
  function requestFrame(callback) {
    const id = realFrame((time) => (due.delete(id), callback(time)));
    due.set(id, callback);
    return id;
  }

  function start() {
    window.requestAnimationFrame = requestFrame;
    window.cancelAnimationFrame = (id) => (due.delete(id), realCancel(id));
    /** @type {ProxyHandler<Function>} */
    const noticing = {
      apply: (...call) => ((quietMs = QUIET_MS), Reflect.apply(...call)),
      construct: (...call) => ((quietMs = QUIET_MS), Reflect.construct(...call)),
    };
    for (const name of DEFERRERS.filter((name) => name in window)) {
      Reflect.set(window, name, new Proxy(Reflect.get(window, name), noticing));
    }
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
    for (let i = 0; i < count; i++) await new Promise(requestFrame);
  }

  /** A new frame learns its size from another process. Until then innerWidth is 0, and no element can take the focus. */
  async function layout() {
    const end = performance.now() + LAYOUT_MS;
    while (!(innerWidth && document.documentElement.checkVisibility()) && performance.now() < end) await sleep(2);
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
    // A game may draw its first picture a frame or two after it has started. Those frames pass during the wait.
    let drawing = Promise.resolve();
    let drawnAfter = -1;
    for (let now = start; now - start < LOADING_MS; now = performance.now()) {
      if (loading()) loaded = changed = now;
      if (moving()) changed = now;
      if (drawnAfter !== changed) [drawnAfter, drawing] = [changed, frames(2)];
      const left = Math.min(changed + quietMs, loaded + BUSY_PAGE_MS) - now;
      if (left <= 0) break;
      await sleep(Math.min(left, 20));
    }
    observer.disconnect();
    await drawing;
  }

  return { start, sleep, frames, layout, rest, driving, loading };
})();
