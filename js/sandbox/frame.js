"use strict";

/**
 * A sandboxed frame and the line into it; js/inner/guest/host.js is the other end.
 *
 * The frame never gets allow-same-origin, so its origin is opaque: it cannot read this page or its storage.
 * It talks over a port that it alone holds, and its questions reach only the Go call that opened it.
 */
App.Frame = (() => {
  /** More than this many notes waiting for Go means a flood; the rest are dropped. */
  const MAX_BACKLOG = 5000;

  /** All that a frame starts with: it hands over a port and runs the program that comes back through it. */
  const BOOT = `onload = () => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => new Function("port", "start", data.program)(port1, data.start);
    parent.postMessage("sandbox", "*", [port2]);
  };`;

  /** @type {Map<HTMLIFrameElement, boolean>} The frames that say they have a dialog open, and whether each is to go. */
  const asking = new Map();

  /** Chromium can crash if a frame goes while its dialog is open, so such a frame is only hidden. @param {HTMLIFrameElement} iframe */
  function remove(iframe) {
    if (!asking.has(iframe)) return iframe.remove();
    asking.set(Object.assign(iframe, { hidden: true, id: "" }), true);
  }

  /** Input reaches the page only while no dialog is open, whatever a frame says. @param {Event} event */
  function noDialog({ isTrusted }) {
    if (!isTrusted) return;
    for (const [iframe, unwanted] of asking) if (unwanted) iframe.remove();
    asking.clear();
  }
  for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, noDialog, true);

  /** @param {string} csp @param {string} allow sandbox flags */
  function create(csp, allow) {
    const policy = document.createElement("meta");
    policy.httpEquiv = "Content-Security-Policy";
    policy.content = csp;
    const iframe = document.createElement("iframe");
    iframe.setAttribute("sandbox", allow);
    iframe.referrerPolicy = "no-referrer";
    iframe.srcdoc = `<!doctype html>${policy.outerHTML}<script>${BOOT}</${"script"}>`;
    return iframe;
  }

  /** Waits for the port that this frame, and no other, offers. @param {HTMLIFrameElement} iframe @param {AbortSignal} signal */
  function handshake(iframe, signal) {
    return /** @type {Promise<MessagePort>} */ (
      new Promise((resolve, reject) => {
        /** @param {MessageEvent} event */
        const listener = (event) => {
          if (!event.source || event.source !== iframe.contentWindow || !event.ports[0]) return;
          removeEventListener("message", listener);
          resolve(event.ports[0]);
        };
        addEventListener("message", listener, { signal });
        signal.addEventListener("abort", () => reject(signal.reason));
        signal.throwIfAborted();
      })
    );
  }

  /** Passes notes to Go in order, a batch at a time. @param {CallContext["ask"]} ask */
  function noteQueue(ask) {
    /** @type {unknown[]} */
    const backlog = [];
    let delivered = Promise.resolve();
    const deliver = () => ask("notes", backlog.splice(0));
    return {
      /** @param {unknown} note */
      add(note) {
        if (backlog.length >= MAX_BACKLOG || backlog.push(note) > 1) return;
        // Go refuses a batch that is malformed or late; neither is worth more than dropping it.
        delivered = delivered.then(deliver).then(
          () => {},
          () => {},
        );
      },
      flushed: () => delivered,
    };
  }

  /** @param {unknown} blobs @returns {Uint8Array[]} */
  const onlyBytes = (blobs) => (Array.isArray(blobs) ? blobs.filter((blob) => blob instanceof Uint8Array) : []);

  /**
   * Starts a program in a frame that is in the document, and serves it until the Go call ends.
   * @param {HTMLIFrameElement} iframe
   * @param {{program: string, start: unknown}} launch the body of a function of `port` and `start`
   * @param {CallContext} context
   * @returns {Promise<(name: string, args?: unknown) => Promise<Outcome>>} puts a question to the program
   */
  async function connect(iframe, launch, { signal, ask }) {
    const port = await handshake(iframe, signal);
    const notes = noteQueue(ask);
    /** @type {Map<number, (answer: any) => void>} */
    const waiting = new Map();
    let lastId = 0;

    /** @param {any} question */
    async function answer({ ask: id, name, args, blobs }) {
      try {
        const reply = await ask(String(name), args, onlyBytes(blobs));
        port.postMessage({ answer: id, ...reply });
      } catch (error) {
        port.postMessage({ answer: id, error: error instanceof Error ? error.message : String(error) });
      }
    }

    port.onmessage = ({ data }) => {
      if (data?.note?.kind === "asking") asking.set(iframe, false);
      if (data?.note?.kind === "answered") asking.delete(iframe);
      if (data?.note) notes.add(data.note);
      else if (data?.answer) waiting.get(data.answer)?.(data);
      else if (data?.ask) answer(data);
    };
    signal.addEventListener("abort", () => {
      port.close();
      for (const settle of waiting.values()) settle({ error: "the frame was closed" });
    });
    port.postMessage(launch);

    return async (name, args) => {
      signal.throwIfAborted();
      const id = ++lastId;
      port.postMessage({ ask: id, name, args });
      const { value, blobs, error } = await new Promise((resolve) => waiting.set(id, resolve));
      waiting.delete(id);
      await notes.flushed();
      if (error) throw new Error(String(error));
      return { value, blobs: onlyBytes(blobs) };
    };
  }

  return { create, connect, remove };
})();
