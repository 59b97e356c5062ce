"use strict";

/** Long work on the page's thread, done a little at a time so that the page stays in the user's hands. */
App.Slices = (() => {
  const SLICE_MS = 12;

  /** Waits for a later task. A timer would be slowed in a hidden tab. */
  function pause() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
  }

  /**
   * Visits items in order, until `visit` returns false. A short list is done before this returns.
   * @template T
   * @param {T[]} items
   * @param {(item: T, index: number) => unknown} visit
   */
  async function each(items, visit) {
    let until = performance.now() + SLICE_MS;
    for (const [index, item] of items.entries()) {
      if (performance.now() > until) {
        await pause();
        until = performance.now() + SLICE_MS;
      }
      if (visit(item, index) === false) return;
    }
  }

  return { each };
})();
