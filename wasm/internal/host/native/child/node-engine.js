/// <reference path="../../../../../js/inner/node/engine.d.ts" />
"use strict";
/* exported startInterpreter */

/** What Node's libraries take for granted, and the interpreter lacks. It comes before them. */
(() => {
  /** @type {any} */
  const scope = globalThis;
  for (const name of ["self", "files", "addEventListener"]) delete scope[name];
  scope.Symbol.asyncIterator ??= Symbol.for("Symbol.asyncIterator"); // as esbuild's lowered code names it
  scope.Error.captureStackTrace = (/** @type {Error} */ error) => {
    const frames = String(new Error().stack).match(/at (?!.*node:internal).*:\d+/g) ?? [];
    const closed = frames.map((frame) => (frame.includes(" (") ? `${frame})` : frame));
    const value = [Error.prototype.toString.call(error), ...closed].join("\n    ");
    Object.defineProperty(error, "stack", { value, writable: true, configurable: true });
  };
  scope.Atomics = {};
  // Neither promises that anything is ever collected.
  scope.WeakRef ??= function (/** @type {object} */ target) {
    return { deref: () => target };
  };
  scope.FinalizationRegistry ??= class {
    register() {}
    unregister() {}
  };
  scope.AbortSignal = class {
    aborted = false;
    /** @type {Set<Fn>} */
    listeners = new Set();
    addEventListener = (/** @type {string} */ _, /** @type {Fn} */ listener) => void this.listeners.add(listener);
    removeEventListener = (/** @type {string} */ _, /** @type {Fn} */ listener) => void this.listeners.delete(listener);
  };
  scope.AbortController = class {
    signal = new scope.AbortSignal();
    abort(reason = Object.assign(new Error("This operation was aborted"), { name: "AbortError" })) {
      if (this.signal.aborted) return;
      Object.assign(this.signal, { aborted: true, reason });
      for (const listener of this.signal.listeners) listener({ type: "abort", target: this.signal });
    }
  };
})();

/**
 * Makes the interpreter the Engine of js/inner/node, over the bindings of node.go.
 * @param {Api} go
 * @param {(engine: Engine) => void} run
 */
function startInterpreter(go, run) {
  const { parse, stringify } = JSON;
  const ABSENT = /ReferenceError: (WebAssembly|Intl|Blob|Response|Request|Headers|EventTarget|Event|\w*Stream) is not/;
  let wakes = 0;

  /** @type {Engine} */
  const engine = {
    libraries: Reflect.get(globalThis, "NodeLibraries"),
    ask: (name, args = null) =>
      new Promise((resolve, reject) => {
        /** @param {string} json @param {ArrayBuffer[]} blobs @param {string} failure */
        const done = (json, blobs, failure) =>
          failure
            ? reject(new Error(failure))
            : resolve({ value: parse(json), blobs: Array.from(blobs, (blob) => new Uint8Array(blob)) });
        go.ask(name, stringify(args), done);
      }),
    tell(note) {
      const [, absent] = (note.fd === 2 && ABSENT.exec(String(note.text))) || [];
      const why = `The terminal program's interpreter has no ${absent}. Run this in a browser's tab.\n`;
      go.tell(stringify(absent ? { ...note, text: note.text + why } : note));
    },
    evaluate: (code, name) => go.evaluate(code, name),
    wakeAfter(ms, fn) {
      const mine = ++wakes;
      go.later(ms, () => mine === wakes && fn());
    },
    afterRejections: (fn) => go.later(0, fn),
    onError() {},
    onRejection() {},
  };
  Reflect.deleteProperty(globalThis, "NodeLibraries");
  const { inspect } = engine.libraries;
  // As it loads, inspect looks for the prototype of async generators, which here are plain functions.
  engine.libraries.inspect = () => {
    Reflect.set(Function.prototype, "prototype", {});
    const library = inspect();
    Reflect.deleteProperty(Function.prototype, "prototype");
    return library;
  };
  /** @type {Api} */
  const steps = {
    thrown: (thrown) => engine.onError(thrown),
    rejected: (reason, promise) => engine.onRejection(reason, promise),
  };
  go.ready(steps);
  run(engine);
}
