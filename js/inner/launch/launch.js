"use strict";

// Runs in the core's worker, after Go's wasm_exec.js. The first message is the
// compiled module; from then on Go listens for itself.
self.onmessage = async (/** @type {MessageEvent<WebAssembly.Module>} */ { data }) => {
  let error = "the core stopped";
  try {
    const go = new /** @type {any} */ (self).Go();
    await go.run(await WebAssembly.instantiate(data, go.importObject));
  } catch (cause) {
    error = String(cause);
  }
  self.postMessage({ kind: "exit", id: 0, error });
};
