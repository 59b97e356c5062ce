/// <reference path="../guest/host.js" />
/// <reference path="../node/engine.d.ts" />
"use strict";
/* exported startWorker */

/**
 * Makes a browser's worker the Engine of js/inner/node.
 * @param {MessagePort} port
 * @param {(engine: Engine) => void} run
 */
function startWorker(port, run) {
  /** What would make a library take this for a browser. */
  const BROWSER_ONLY = `self location importScripts postMessage close name origin onmessage onerror addEventListener
    removeEventListener dispatchEvent XMLHttpRequest Worker WorkerGlobalScope DedicatedWorkerGlobalScope indexedDB caches
    requestAnimationFrame cancelAnimationFrame FileReader FileReaderSync reportError scheduler NodeLibraries`.split(
    /\s+/,
  );
  const [later, cancel] = [setTimeout.bind(self), clearTimeout.bind(self)];
  const evaluate = eval;
  const { port1, port2 } = new MessageChannel(); // unlike a timer, a message is never held back
  const MARK = Symbol("no rejection is left");
  /** @type {(() => void)[]} */
  const marked = [];
  let [timer, wake] = [0, () => {}];
  port1.onmessage = () => wake();

  /** @type {Engine} */
  const engine = {
    libraries: Reflect.get(self, "NodeLibraries"),
    ask: Host.ask,
    tell: Host.tell,
    evaluate: (code, name) => evaluate(`${code}\n//# sourceURL=${encodeURI(name)}`),
    wakeAfter(ms, fn) {
      cancel(timer);
      wake = fn;
      if (ms > 0) timer = later(fn, ms);
      else port2.postMessage(null);
    },
    afterRejections(fn) {
      marked.push(fn);
      Promise.reject(MARK);
    },
    onError() {},
    onRejection() {},
  };
  addEventListener("error", (event) => (event.preventDefault(), engine.onError(event.error)));
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    if (event.reason === MARK) marked.shift()?.();
    else engine.onRejection(event.reason, event.promise);
  });
  for (let holder = self; holder !== EventTarget.prototype; holder = Object.getPrototypeOf(holder)) {
    for (const name of BROWSER_ONLY) Reflect.deleteProperty(holder, name);
  }
  // The answer never comes: the process ends by a note, which can be sent from the middle of a call.
  Host.connect(Host.line(port, () => new Promise(() => run(engine))));
}
