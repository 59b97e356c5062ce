"use strict";

/** Runs the core's MCP connections, each in a worker of its own. The client, js/vendor/mcp-client.mjs, is loaded at the first. */
App.Mcp = (() => {
  const { Assets, Banner, Bridge, Socket } = App;

  /** How long a server has to hear that its session is over. */
  const FAREWELL_MS = 1000;
  /** The channel by which a sign-in's answer reaches the tab that waits for it, and the start of that sign-in's state. */
  const SIGN_IN = "buttercup-mcp-";

  /** @type {Map<number, {worker: Worker, ended: AbortSignal}>} */
  const connections = new Map();

  /**
   * Calls the worker. A signal that fires cancels the call, and fails it at once.
   * @param {Worker} worker @param {string} name @param {unknown} args @param {AbortSignal} signal @param {(progress: unknown) => void} [report]
   * @returns {Promise<any>}
   */
  function call(worker, name, args, signal, report) {
    signal.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    const { promise, resolve, reject } = Promise.withResolvers();
    const cancel = () => (port1.postMessage("cancel"), reject(signal.reason));
    signal.addEventListener("abort", cancel);
    port1.onmessage = ({ data }) => {
      if (data.progress) report?.(data.progress);
      else if (data.error) reject(new Error(data.error));
      else resolve(data.value);
    };
    worker.postMessage({ name, args }, [port2]);
    return promise.finally(() => (signal.removeEventListener("abort", cancel), port1.close()));
  }

  /** Opens a sign-in page, and returns the query with which it comes back. @param {string} address @param {AbortSignal} signal */
  async function browse(address, signal) {
    const { host, searchParams } = new URL(address);
    const { promise, resolve, reject } = Promise.withResolvers();
    const channel = new BroadcastChannel(SIGN_IN);
    channel.onmessage = ({ data }) =>
      new URLSearchParams(data).get("state") === searchParams.get("state") && resolve(data);
    signal.addEventListener("abort", () => reject(signal.reason));
    const open = () => void window.open(address, "_blank", "noopener,noreferrer");
    Banner.show(`Waiting for you to sign in at ${host}, in another tab.`, [
      { label: "OPEN IT AGAIN", run: open }, // the browser may have blocked the first
      { label: "CANCEL", run: () => reject(new Error("you cancelled it")) },
    ]);
    const shown = App.Dom.id("banner").firstChild;
    open();
    return promise.finally(() => (channel.close(), shown?.isConnected && Banner.hide()));
  }

  /** Answers a worker's questions, all but one kind by asking the core. @param {Worker} worker @param {CallContext["ask"]} ask @param {AbortSignal} ended */
  function answerQuestions(worker, ask, ended) {
    /** @type {Map<number, AbortController>} */
    const browsing = new Map();
    /** @param {string} name @param {any} args */
    async function answer(name, args) {
      if (name === "withdraw") browsing.get(args.number)?.abort();
      if (name !== "browse") return (await ask(name, args)).value;
      const withdrawn = new AbortController();
      browsing.set(args.number, withdrawn);
      return browse(args.text, AbortSignal.any([ended, withdrawn.signal]));
    }
    worker.onmessage = async ({ data: { name, args }, ports: [port] }) =>
      port.postMessage(
        await answer(name, args).then(
          (value) => ({ value }),
          ({ message }) => ({ error: message }),
        ),
      );
  }

  Bridge.provide("mcp.served", () => ({ value: Socket.hasToken }));

  // This call lasts as long as the connection, and fails with the cause of its end.
  Bridge.provide("mcp.open", async ({ id, ...settings }, { ask, signal }) => {
    const address = await Assets.program("mcp-client");
    const [worker, failed] = [new Worker(address, { name: "mcp" }), new AbortController()];
    const ended = AbortSignal.any([signal, failed.signal]);
    worker.onerror = (event) => {
      event.preventDefault();
      failed.abort(new Error(`the MCP client stopped: ${event.message || "it could not start"}`));
    };
    answerQuestions(worker, ask, ended);
    connections.set(id, { worker, ended });
    const redirect = /^https?:$/.test(location.protocol) ? location.origin + location.pathname : "";
    try {
      const value = await call(worker, "open", { ...settings, redirect, relay: Socket.addressOf("mcp") }, ended);
      await ask("opened", { value });
      await call(worker, "ended", null, ended);
    } catch (error) {
      failed.abort(error);
      throw error;
    } finally {
      connections.delete(id);
      const end = () => worker.terminate();
      call(worker, "close", null, AbortSignal.timeout(FAREWELL_MS)).then(end, end);
    }
  });

  Bridge.provide("mcp.request", async ({ id, ...request }, { blobs: [params], ask, signal }) => {
    const connection = connections.get(id);
    if (!connection) throw new Error("the connection was closed");
    const report = (/** @type {unknown} */ progress) => void ask("progress", progress).catch(() => {}); // it came too late
    const either = AbortSignal.any([signal, connection.ended]);
    return { blobs: [await call(connection.worker, "request", { ...request, params }, either, report)] };
  });

  return {
    /** If this tab is where a sign-in has returned to, hands the answer to the tab that waits, and reports so. */
    endSignIn() {
      if (!new URLSearchParams(location.search).get("state")?.startsWith(SIGN_IN)) return false;
      new BroadcastChannel(SIGN_IN).postMessage(location.search);
      history.replaceState(null, "", location.pathname);
      Banner.block("The answer to the sign-in was passed on to the tab that asked. You can close this one.");
      window.close();
      return true;
    },
  };
})();
