"use strict";
/* exported Net */

/** A fetch that has the host answer for two hosts that do not exist: the workspace and the model. */
const Net = (() => {
  const WORKSPACE = "https://workspace.buttercup.invalid";
  const MODEL = "https://model.buttercup.invalid";
  const realFetch = fetch.bind(globalThis);

  /** @param {string} url */
  const inWorkspace = (url) => url.startsWith(`${WORKSPACE}/`);
  /** @param {string} url */
  const relayed = (url) => inWorkspace(url) || url.startsWith(`${MODEL}/`);

  /** The rest of an answer that is still being written. @param {number} id @param {AbortSignal} signal */
  function stream(id, signal) {
    return new ReadableStream({
      async pull(controller) {
        const { blobs } = await Host.ask("pull", { id, cancel: signal.aborted });
        if (signal.aborted) controller.error(signal.reason);
        else if (blobs?.length) controller.enqueue(blobs[0]);
        else controller.close();
      },
      cancel: async () => void (await Host.ask("pull", { id, cancel: true })),
    });
  }

  /** @param {Request} request */
  async function relay(request) {
    const { url, method, signal } = request;
    const { stack } = new Error(); // A missing file is reported with the place that asked for it.
    signal.throwIfAborted();
    const sent = new Uint8Array(await request.arrayBuffer());
    const { value, blobs } = await Host.ask("fetch", { url, method, stack }, [sent]);
    const body = value.stream ? stream(value.stream, signal) : (blobs?.[0] ?? new Uint8Array());
    const headers = new Headers({ "content-type": value.type });
    if (body instanceof Uint8Array) headers.set("content-length", String(body.length));
    const response = new Response(method === "HEAD" ? null : body, { status: value.status, headers });
    if (!value.stream) signal.throwIfAborted();
    return Object.defineProperty(response, "url", { value: url });
  }

  /** @param {Request} request */
  async function direct(request) {
    try {
      return await realFetch(request);
    } catch (error) {
      if (!request.signal.aborted && request.url.startsWith("http"))
        Host.tell({ kind: "unreachable", text: request.url });
      throw error;
    }
  }

  /** @param {() => string} base the address that relative URLs start from */
  function start(base) {
    globalThis.Request = new Proxy(Request, {
      construct: (Real, [input, init]) => new Real(input instanceof Real ? input : new URL(input, base()), init),
    });
    globalThis.fetch = async (input, init) => {
      const request = new Request(input, init);
      return Host.track(relayed(request.url) ? relay(request) : direct(request));
    };
  }

  return { start, inWorkspace, relayed, WORKSPACE };
})();
