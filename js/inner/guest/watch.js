"use strict";
/* exported Watch */

/** Tells the host of console output, uncaught errors and blocked requests. */
const Watch = (() => {
  const MAX_TEXT = 50_000;
  const PER_SECOND = { lines: 2000, characters: 500_000 };

  /**
   * Passes notes on, up to a rate. An endless loop that logs would otherwise bury the page in messages.
   * @returns {(note: {kind: string, text: string, stack?: string}) => void}
   */
  function throttled() {
    let [since, lines, characters, muted] = [0, 0, 0, false];
    return (note) => {
      if (Date.now() - since > 1000) [since, lines, characters, muted] = [Date.now(), 0, 0, false];
      if (muted) return;
      const cut = note.text.length - MAX_TEXT;
      const text = cut > 0 ? `${note.text.slice(0, MAX_TEXT)}… (${cut} more characters)` : note.text;
      Host.tell({ ...note, text });
      muted = ++lines >= PER_SECOND.lines || (characters += text.length) >= PER_SECOND.characters;
      if (muted) Host.tell({ kind: "log", text: "(output came too fast; some was dropped)" });
    };
  }
  const print = throttled();
  const postFault = throttled();

  /** A thrown value as a note. @param {unknown} thrown @param {string} [place] where, if its stack does not say */
  function fault(thrown, place = "") {
    const stack = thrown instanceof Error ? (thrown.stack ?? "").replace(String(thrown), "") : "";
    // A syntax error's stack tells who loaded the script; only the event knows the faulty line.
    const frames = thrown instanceof SyntaxError ? [place, stack] : [stack, place];
    // How the script was loaded is no part of its fault, and would mislead a model.
    const text = Inspect.show(thrown).replace(/Failed to execute '(importScripts|write)' on '\w+': /, "");
    return { kind: "uncaught", text, stack: frames.join("\n") };
  }

  /** @param {() => string} context */
  function watchConsole(context) {
    /** @param {string} kind @returns {(...args: unknown[]) => void} */
    const writer =
      (kind) =>
      (...args) => {
        const error = args.find((arg) => arg instanceof Error);
        print({
          kind,
          text: Inspect.line(args),
          stack: `${error ? fault(error).stack : ""}\n${kind === "log" ? "" : context()}`,
        });
      };
    /** @type {Map<string, number>} */
    const timers = new Map();
    const log = writer("log");
    Object.assign(console, {
      ...{ log, info: log, debug: log, trace: log, group: log, groupCollapsed: log },
      dir: (/** @type {unknown} */ value) => log(value),
      table: (/** @type {unknown} */ value) => log(value),
      warn: writer("warn"),
      error: writer("error"),
      assert: (/** @type {unknown} */ ok, /** @type {unknown[]} */ ...args) =>
        ok || console.error("Assertion failed:", ...args),
      time: (label = "default") => timers.set(label, performance.now()),
      timeEnd: (label = "default") =>
        log(`${label}: ${(performance.now() - (timers.get(label) ?? NaN)).toFixed(1)} ms`),
    });
  }

  /** @param {() => string} context further frames for an error or a warning, as of that moment */
  function start(context = () => "") {
    Object.assign(Error, { stackTraceLimit: 30 });
    watchConsole(context);
    addEventListener("error", (event) => {
      if (!(event instanceof ErrorEvent)) return;
      postFault(fault(event.error ?? event.message, `${event.filename}:${event.lineno}:${event.colno}\n${context()}`));
    });
    addEventListener("unhandledrejection", (event) => postFault(fault(event.reason)));
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      // No consent would let a frame in, so the user is not asked.
      if (effectiveDirective !== "frame-src") postFault({ kind: "blocked", text: blockedURI });
      else postFault({ kind: "error", text: "an <iframe> stays blank in a preview: link to the page instead" });
    });
  }

  return { start, fault };
})();
