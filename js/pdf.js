"use strict";

// Reads each PDF for the core in a worker of its own, which STOP can end. PDF.js is loaded at the first.
App.Bridge.provide("pdf", async (_, { blobs, signal }) => {
  const address = await App.Assets.program("pdfjs pdf-worker");
  signal.throwIfAborted();
  const worker = new Worker(address, { name: "pdf" });
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onmessage = ({ data }) => data.pdf && resolve({ value: data.pdf }); // PDF.js posts a greeting too
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`the PDF reader stopped: ${event.message || "it could not start"}`));
      };
      worker.postMessage(blobs[0]);
    });
  } finally {
    worker.terminate();
  }
});
