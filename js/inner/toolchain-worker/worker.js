"use strict";

// One instance of the toolchain, after Go's wasm_exec.js. js/toolchain.js is the other end of its messages.
(() => {
  /** @type {Map<number, (answer: unknown) => void>} */
  const waiting = new Map();
  /** Where syumai/workers puts its handler. @type {{handleRequest?: (request: Request) => Promise<Response>}} */
  const binding = {};
  /** @type {PromiseWithResolvers<void>} */
  const ready = Promise.withResolvers();
  let lastId = 0;

  /** @param {unknown} error */
  const fail = (error) =>
    postMessage({ kind: "failed", error: error instanceof Error ? error.message : String(error) });

  /** Called by package instance. @type {(name: string, json: string, blobs: Uint8Array[], done: (answer: unknown) => void) => void} */
  const askCore = (name, json, blobs, done) => {
    waiting.set(++lastId, done);
    const buffers = blobs.map((blob) => /** @type {ArrayBuffer} */ (blob.buffer));
    postMessage({ kind: "ask", id: lastId, name, json, blobs }, buffers);
  };
  Object.assign(globalThis, { askCore, context: { binding } });

  /** @param {{module: WebAssembly.Module}} message */
  async function start({ module }) {
    const go = new Go();
    go.exit = exited;
    await go.run(await WebAssembly.instantiate(module, { ...go.importObject, workers: { ready: ready.resolve } }));
  }

  /** @param {{route: string, body: Uint8Array<ArrayBuffer>}} message */
  async function serve({ route, body }) {
    await ready.promise;
    const request = new Request(`http://toolchain${route}`, { method: "POST" });
    Object.defineProperty(request, "body", { value: new Response(body).body }); // Firefox has no Request.body
    const response = await binding.handleRequest?.(request);
    if (!response?.ok) throw new Error((await response?.text())?.trim());
    const answer = await response.arrayBuffer();
    postMessage({ kind: "done", body: new Uint8Array(answer) }, [answer]);
  }

  /** Go ends by itself once it has answered; any other end is a crash. @param {number} code */
  function exited(code) {
    if (code !== 0) fail("the toolchain crashed, perhaps for lack of memory");
    // A timer that Go has left behind throws when it fires. That must not overtake the answer.
    addEventListener("error", (event) => event.preventDefault());
  }

  onmessage = ({ data }) => {
    if (data.kind === "start") start(data).catch(fail);
    if (data.kind === "request") serve(data).catch(fail);
    if (data.kind === "answer") {
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
    }
  };
})();
