"use strict";

/** @typedef {{value?: unknown, failure?: {message: string, log?: string[], crashed: boolean}}} ModelOutcome */

// Runs provider `tab` for the core, in js/inner/model-worker. Nothing of it is loaded before a model is chosen.
(() => {
  const { Assets, Bridge, ModelFiles } = App;

  /** @type {Worker | undefined} The one that holds a model. */
  let loaded;
  /** @type {Promise<unknown>} A reply that was stopped still runs to the end of its batch. */
  let idle = Promise.resolve();

  const start = async () => new Worker(await Assets.program("wllama model-worker"), { name: "model" });

  /**
   * @param {Worker} worker @param {string} action @param {object} args @param {(chunk: unknown) => void} [onChunk]
   * @returns {Promise<ModelOutcome>}
   */
  function perform(worker, action, args, onChunk) {
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => (data.chunk ? onChunk?.(data.chunk) : resolve(data));
      worker.onerror = (event) => {
        event.preventDefault();
        resolve({ failure: { message: event.message || "its worker did not start", crashed: true } });
      };
      worker.postMessage({ action, args });
    });
  }

  function unload() {
    loaded?.terminate();
    [loaded, idle] = [undefined, Promise.resolve()];
  }

  Bridge.provide("tab.device", async () => {
    const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
    // The smallest module that has a 64-bit memory.
    const memory64 = WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 0));
    const { hardwareConcurrency: cores, deviceMemory: gigabytes = 0 } = navigator;
    const gpu = Boolean(adapter && !adapter.info.isFallbackAdapter && "Suspending" in WebAssembly);
    return { value: { memory64, cores, gigabytes, gpu, isolated: crossOriginIsolated } };
  });

  Bridge.provide("tab.header", async (name) => {
    const [file, worker] = [await ModelFiles.open(name), await start()];
    const { value, failure } = await perform(worker, "header", { file }).finally(() => worker.terminate());
    if (failure) throw new Error(failure.message);
    return { value };
  });

  Bridge.provide("tab.load", async ({ name, options }, { signal }) => {
    unload();
    const [file, wasm] = await Promise.all([ModelFiles.open(name), Assets.blob("llama")]);
    const worker = await start();
    if (signal.aborted) return worker.terminate();
    signal.addEventListener("abort", () => worker === loaded && unload());
    return { value: await perform((loaded = worker), "load", { file, wasm, options }) };
  });

  Bridge.provide("tab.complete", async (_, { blobs, signal, ask }) => {
    await idle;
    signal.throwIfAborted();
    const worker = loaded;
    if (!worker) throw new Error("the model is not loaded");
    signal.addEventListener("abort", () => worker.postMessage({ action: "stop" }));
    /** @type {Promise<unknown>} The core handles questions side by side, so each waits for the one before. */
    let passed = Promise.resolve();
    const pass = (/** @type {unknown} */ chunk) => (passed = passed.then(() => ask("chunk", chunk)).catch(() => {}));
    const value = await (idle = perform(worker, "complete", { body: blobs[0] }, pass));
    await passed;
    return { value };
  });

  Bridge.provide("tab.unload", unload);
  Bridge.on("restart", unload);
})();
