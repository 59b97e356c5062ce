"use strict";

/**
 * What a provided function gets besides its arguments.
 * @typedef {object} CallContext
 * @property {Uint8Array[]} blobs bytes that came with the call
 * @property {AbortSignal} signal fires when the core gives the call up
 * @property {(name: string, args?: unknown, blobs?: Uint8Array[]) => Promise<Answer>} ask
 *   puts a question to the Go code that made this call
 */

/** @typedef {{value?: any, blobs?: Uint8Array[]}} Outcome */
/** @typedef {{value: any, blobs: Uint8Array[]}} Answer */
/** @typedef {(args: any, context: CallContext) => Outcome | void | Promise<Outcome | void>} Provided */
/** @typedef {(name: string, args: any, blobs?: Uint8Array[]) => Promise<Answer>} Route Sends a command to its core. */
/** @typedef {(event: Core.Event) => Core.Event | undefined} Adapter Gives what the views are to see of an event. */

/**
 * One message between page and core; wasm/internal/host/browser/port.go is the other end.
 * @typedef {object} Envelope
 * @property {"call" | "answer" | "abort" | "events" | "up" | "exit"} kind
 * @property {number} id
 * @property {number} [within] the core's call that this one is a question to
 * @property {string} [name]
 * @property {string} [json]
 * @property {Uint8Array[]} [blobs]
 * @property {string} [error]
 */

/** The page's end of the line to the core: commands in, events out, calls to the page. */
App.Bridge = (() => {
  /** @type {Map<string, Provided>} */
  const provided = new Map();
  /** @type {Map<number, {resolve: (answer: Answer) => void, reject: (error: Error) => void, isCommand: boolean}>} */
  const waiting = new Map();
  /** @type {Map<number, AbortController>} */
  const running = new Map();
  /** @type {Set<(event: Core.Event) => void>} */
  const listeners = new Set();
  /** @type {{type: string, listener: (event: any) => void}[]} */
  const latestListeners = [];
  /** @type {Envelope[]} Commands that wait to be posted, in order. */
  const held = [];
  /** @type {Worker | null} */
  let core = null;
  /** @type {Error | null} Why there will be no core again. */
  let closed = null;
  let lastId = 0;
  let recovering = true;
  /** The id of the switch that is in flight, or 0. */
  let subscribing = 0;
  /** @type {(event: Core.Event) => boolean} */
  let wanted = () => true;
  /** @type {Route} */
  let route = call;
  /** @type {Adapter} */
  let adaptOwn = (event) => event;
  /** @type {{json: string, adapt: Adapter}[]} Batches of events. */
  const undrawn = [];
  const [REST, LONGEST_REST_MS] = [10, 250];
  let [restUntil, drawing] = [0, 0];

  /**
   * @param {string} name
   * @param {unknown} [args]
   * @param {Uint8Array[]} [blobs]
   * @param {number} [within]
   * @returns {Promise<Answer>}
   */
  function call(name, args = {}, blobs = [], within = 0) {
    return new Promise((resolve, reject) => {
      if (closed) throw closed;
      /** @type {Envelope} */
      const envelope = { kind: "call", id: ++lastId, within, name, json: JSON.stringify(args), blobs };
      waiting.set(envelope.id, { resolve, reject, isCommand: !within });
      post(envelope);
    });
  }

  /**
   * The core handles commands side by side, so two kinds have the others wait: a partial reply can be recovered only
   * while no command has opened its chat, and a switch must not be overtaken by the next.
   * @param {Envelope} envelope
   */
  function post(envelope) {
    const { id, name, within } = envelope;
    const waits = recovering ? name !== "reply.recover" : subscribing > 0;
    if (!core || (waits && !within)) return void held.push(envelope);
    if (name === "subscribe") subscribing = id;
    core.postMessage(envelope);
  }

  const postHeld = () => held.splice(0).forEach(post);

  /**
   * Runs a provided function, and gives the fields of its answer.
   * @param {string} name @param {string | undefined} json @param {CallContext} context
   * @returns {Promise<Partial<Envelope>>}
   */
  async function perform(name, json, context) {
    try {
      if (!/^(storage\.|mcp\.|tab\.|toolchain$)/.test(name)) draw(); // a view that is called on is up to date
      const fn = provided.get(name);
      if (!fn) throw new Error(`the page provides no ${name}`);
      const outcome = await fn(JSON.parse(json || "null"), context);
      return { json: JSON.stringify(outcome?.value ?? null), blobs: outcome?.blobs };
    } catch (error) {
      return { error: (error instanceof Error && error.message) || String(error) };
    }
  }

  /** @param {Worker} worker @param {Envelope} envelope */
  async function answer(worker, { id, name = "", json, blobs = [] }) {
    const controller = new AbortController();
    running.set(id, controller);
    /** @type {CallContext} */
    const context = { blobs, signal: controller.signal, ask: (name, args, blobs) => call(name, args, blobs, id) };
    worker.postMessage({ kind: "answer", id, ...(await perform(name, json, context)) });
    if (running.get(id) === controller) running.delete(id);
  }

  /** @param {Envelope} envelope */
  function settle({ id, json, blobs = [], error }) {
    const caller = waiting.get(id);
    waiting.delete(id);
    if (error) caller?.reject(new Error(error));
    else caller?.resolve({ value: JSON.parse(json || "null"), blobs });
    if (id !== subscribing) return;
    subscribing = 0;
    postHeld();
  }

  /** One listener's fault must not keep an event from the others. @param {(event: any) => void} listener @param {unknown} event */
  function notify(listener, event) {
    try {
      listener(event);
    } catch (error) {
      reportError(error);
    }
  }

  /** Reports whether the event was wanted. @param {Core.Event} event */
  function publish(event) {
    if (!wanted(event)) return false;
    for (const listener of listeners) notify(listener, event);
    return true;
  }

  /**
   * Draws the events that have gathered, and then rests for longer than that took: saves
   * pass through this thread too, and must not queue behind a page that draws without pause.
   */
  function draw() {
    clearTimeout(drawing);
    drawing = 0;
    if (!undrawn.length) return;
    const start = performance.now();
    /** @type {Core.Event[]} */
    const events = [];
    for (const { json, adapt } of undrawn.splice(0)) {
      for (const each of JSON.parse(json)) {
        const event = adapt(each);
        if (event && publish(event)) events.push(event);
      }
    }
    for (const { type, listener } of latestListeners) {
      const latest = events.findLast((event) => event.type === type);
      if (latest) notify(listener, latest);
    }
    restUntil = start + LONGEST_REST_MS;
    const painted = () => (restUntil = start + Math.min(REST * (performance.now() - start), LONGEST_REST_MS));
    requestAnimationFrame(() => setTimeout(painted));
  }

  /** A hidden page paints nothing, and its timers are slowed. */
  function drawWhenRested() {
    if (document.hidden || performance.now() >= restUntil) draw();
    else drawing ||= window.setTimeout(() => ((drawing = 0), drawWhenRested()), 16);
  }

  /** @param {string} json a batch of events @param {Adapter} adapt */
  function receive(json, adapt) {
    undrawn.push({ json, adapt });
    drawWhenRested();
  }

  /** @type {Route} */
  const command = (name, args, blobs) => (closed ? Promise.reject(closed) : route(name, args, blobs));

  /** Fails everything that was in flight. @param {Error} reason */
  function disconnect(reason) {
    core?.terminate();
    [core, recovering, subscribing] = [null, true, 0];
    draw();
    held.length = 0;
    for (const caller of waiting.values()) caller.reject(reason);
    for (const controller of running.values()) controller.abort(reason);
    waiting.clear();
    running.clear();
  }

  /**
   * Serves a core worker until it exits.
   * @param {Worker} worker
   * @returns {Promise<Error>} why it exited
   */
  function attach(worker) {
    return new Promise((resolve) => {
      /** @param {string} text */
      const exit = (text) => {
        const reason = new Error(text, { cause: "crash" });
        worker.onerror = worker.onmessage = null; // its last words must not end the next core
        worker.terminate();
        disconnect(reason);
        resolve(reason);
      };
      worker.onerror = (event) => exit(event.message || "the core could not start");
      worker.onmessage = (/** @type {MessageEvent<Envelope>} */ { data }) => {
        switch (data.kind) {
          case "up":
            if (closed) return worker.terminate();
            core = worker;
            return postHeld();
          case "events":
            return receive(data.json ?? "[]", adaptOwn);
          case "call":
            return answer(worker, data);
          case "answer":
            if (waiting.get(data.id)?.isCommand) draw(); // whoever awaits a command has seen its events
            return settle(data);
          case "abort":
            return running.get(data.id)?.abort();
          case "exit":
            return exit(data.error ?? "the core stopped");
        }
      };
    });
  }

  /** Listens to every event. @param {(event: Core.Event) => void} listener @returns {() => void} stops it */
  function onAny(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  return {
    attach,
    onAny,
    publish,
    // These five are for js/terminal/, which sets a second core beside the worker.
    call,
    perform,
    receive,
    draw,
    /** Has every command, and every event of the worker's, pass through a function. @param {Route} commands @param {Adapter} events */
    reroute: (commands, events) => void ([route, adaptOwn] = [commands, events]),
    /** Lets every command through to a new core. */
    endRecovery() {
      recovering = false;
      postHeld();
    },
    /** Ends the core for good; every command then fails with the reason. @param {Error} reason */
    close: (reason) => disconnect((closed = reason)),
    /** @type {<K extends Core.Name>(name: K, args: Core.Args<NoInfer<K>>, blobs?: Uint8Array[]) => Promise<Core.Result<K>>} */
    command: async (name, args, blobs) => (await command(name, args, blobs)).value,
    /** A file's content, which comes beside the answer. @param {Core.Args<"files.bytes">} args */
    bytes: async (args) => (await command("files.bytes", args)).blobs[0],
    /** Listens to events of one type. @type {<K extends keyof Core.Events>(type: K, listener: (event: Core.Event<K>) => void) => () => void} */
    on: (type, listener) => onAny((event) => event.type === type && listener(/** @type {any} */ (event))),
    /** Listens to the last of each batch, where an event replaces the one before. @type {<K extends keyof Core.Events>(type: K, listener: (event: Core.Event<K>) => void) => void} */
    onLatest: (type, listener) => void latestListeners.push({ type, listener }),
    /** Sets the one function that sees each event first, and says whether the listeners get it. @param {typeof wanted} fn */
    filter: (fn) => void (wanted = fn),
    /** Offers the core a function by name. @type {(name: string, fn: Provided) => void} */
    provide: (name, fn) => void provided.set(name, fn),
  };
})();
