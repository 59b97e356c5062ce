"use strict";

// Runs one job in a worker inside a fresh frame. The frame gives the opaque origin and the network
// policy; the worker can be ended in the middle of an endless loop, which a frame's own thread cannot.
(() => {
  const { Assets, Bridge, Frame } = App;

  const PROGRAM = `new Worker(URL.createObjectURL(new Blob([start]))).postMessage(null, [port]);`;

  /** @param {string} csp @param {string} worker its script @param {unknown} job @param {CallContext} context */
  async function run(csp, worker, job, context) {
    const iframe = Frame.create(csp, "allow-scripts");
    iframe.hidden = true;
    document.body.append(iframe);
    const done = new AbortController();
    try {
      const signal = AbortSignal.any([context.signal, done.signal]);
      const ask = await Frame.connect(iframe, { program: PROGRAM, start: worker }, { ...context, signal });
      return await ask("run", job);
    } finally {
      done.abort();
      iframe.remove();
    }
  }

  /** @param {string[]} assets @param {string} start a call that takes `ports` @param {string} name in stack traces */
  async function script(assets, start, name) {
    const parts = await Promise.all(assets.map(Assets.text));
    return `(() => {${parts.join("\n")}\nonmessage = ({ ports }) => ${start};})()\n//# sourceURL=${name}`;
  }

  Bridge.provide("sandbox.run", async ({ csp, job }, context) =>
    run(csp, await script(["guest", "runner"], "Runner.start(ports[0])", "buttercup"), job, context),
  );

  /** A test run starts many processes, so each script is unpacked once. @type {Map<string, string>} */
  const runtimes = new Map();

  Bridge.provide("sandbox.node", async ({ csp, assets }, context) => {
    const all = ["node-libraries", "guest", "node-worker", "node", ...(assets ?? [])];
    const worker = runtimes.get(String(all)) ?? (await script(all, "startWorker(ports[0], runNode)", "node:internal"));
    runtimes.set(String(all), worker);
    return run(csp, worker, null, context);
  });
})();
