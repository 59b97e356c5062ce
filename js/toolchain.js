"use strict";

// Runs each request of the core to the toolchain in a worker of its own, and ends that worker afterwards.
// A lasting request is that of a toolchain.Resident, whose jobs come and go as its questions.
// The module is loaded and compiled at the first request. From then on, one spare worker waits, warmed up.
(() => {
  const { Assets, Bridge } = App;

  /** @typedef {{worker: Worker, outcome: Promise<Uint8Array>, ask?: CallContext["ask"]}} Instance */

  /** A lasting instance serves the edits and previews that are likely to follow, so there is less hurry beside one. */
  const [SPARE_DELAY_MS, LASTING_DELAY_MS] = [600, 1500];
  /** @type {Instance | undefined} */
  let spare;
  let spareTimer = 0;

  async function load() {
    const [module, address] = await Promise.all([
      Assets.module("toolchain"),
      Assets.program("wasm_exec toolchain-worker"),
    ]);
    return { module, address };
  }

  /** @param {{module: WebAssembly.Module, address: string}} program @returns {Instance} */
  function start({ module, address }) {
    const worker = new Worker(address, { name: "toolchain" });
    /** @type {PromiseWithResolvers<Uint8Array>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {Instance} */
    const instance = { worker, outcome: promise };
    promise.catch(() => {}); // a spare's failure is told to the request that takes it
    worker.onerror = (event) => {
      event.preventDefault(); // the request reports it
      reject(new Error(`the toolchain stopped: ${event.message || "it could not start"}`));
    };
    worker.onmessage = ({ data }) => {
      if (data.kind === "ask") relay(instance, data);
      if (data.kind === "done") resolve(data.body);
      if (data.kind === "failed") reject(new Error(data.error));
    };
    worker.postMessage({ kind: "start", module });
    return instance;
  }

  /** @param {Instance} instance @param {{id: number, name: string, json: string, blobs: Uint8Array[]}} question */
  async function relay({ worker, ask }, { id, name, json, blobs }) {
    try {
      const answer = await ask?.(name, JSON.parse(json), blobs);
      const buffers = answer?.blobs.map((blob) => /** @type {ArrayBuffer} */ (blob.buffer)) ?? [];
      worker.postMessage({ kind: "answer", id, json: JSON.stringify(answer?.value), blobs: answer?.blobs }, buffers);
    } catch (error) {
      worker.postMessage({ kind: "answer", id, error: error instanceof Error ? error.message : String(error) });
    }
  }

  Bridge.provide("toolchain", async ({ route, lasting }, { blobs, signal, ask }) => {
    const program = await load();
    signal.throwIfAborted();
    const instance = spare ?? start(program);
    spare = undefined;
    instance.worker.postMessage({ kind: "request", route, body: blobs[0] });
    // Not at once: on a small machine, a starting worker would slow the page that was just linked.
    const replaceSpare = (/** @type {number} */ delay) => {
      clearTimeout(spareTimer);
      spareTimer = window.setTimeout(() => (spare ??= start(program)), delay);
    };
    instance.ask = lasting ? (...question) => (replaceSpare(LASTING_DELAY_MS), ask(...question)) : ask;
    /** @type {Promise<never>} */
    const stopped = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    try {
      return { blobs: [await Promise.race([instance.outcome, stopped])] };
    } finally {
      instance.worker.terminate();
      replaceSpare(SPARE_DELAY_MS);
    }
  });
})();
