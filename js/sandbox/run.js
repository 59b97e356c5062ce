"use strict";

// Runs one job in a worker inside a fresh frame. The frame gives the opaque origin and the network
// policy; the worker can be ended in the middle of an endless loop, which a frame's own thread cannot.
App.Bridge.provide("sandbox.run", async ({ csp, job }, context) => {
  const [guest, runner] = await Promise.all([App.Assets.text("guest"), App.Assets.text("runner")]);
  const worker = `(() => {${guest}\n${runner}\nonmessage = ({ ports }) => Runner.start(ports[0]);})()
//# sourceURL=buttercup`;
  const program = `new Worker(URL.createObjectURL(new Blob([start]))).postMessage(null, [port]);`;

  const iframe = App.Frame.create(csp, "allow-scripts");
  iframe.hidden = true;
  document.body.append(iframe);
  const done = new AbortController();
  try {
    const signal = AbortSignal.any([context.signal, done.signal]);
    const ask = await App.Frame.connect(iframe, { program, start: worker }, { ...context, signal });
    return await ask("run", job);
  } finally {
    done.abort();
    iframe.remove();
  }
});
