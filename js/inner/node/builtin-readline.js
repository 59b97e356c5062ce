"use strict";
/* exported makeReadline */

/** Lines from a stream. No stream is a terminal, so there is no editing. */
function makeReadline() {
  /** @param {any} first @param {any} [second] */
  function createInterface(first, second) {
    const { input, output, prompt = "> " } = first.input ? first : { input: first, output: second, prompt: undefined };
    const lines = new (Builtins.get("events"))();
    const decoder = new (Builtins.get("string_decoder").StringDecoder)("utf8");
    /** @type {Fn[]} */
    const questions = [];
    let [rest, shown] = ["", prompt];
    /** @param {string} line */
    const deliver = (line) => (questions.shift() ?? lines.emit.bind(lines, "line"))(line.replace(/\r$/, ""));
    /** @param {any} chunk */
    const take = (chunk) => {
      const parts = (rest + (typeof chunk === "string" ? chunk : decoder.write(chunk))).split("\n");
      rest = parts.pop() ?? "";
      parts.forEach(deliver);
    };
    const finish = () => (rest && deliver(rest), lines.close());
    /** @type {Api} */
    const methods = {
      close() {
        if (lines.closed) return;
        lines.closed = true;
        input.off("data", take).off("end", finish).pause();
        lines.emit("close");
      },
      question(query, ...args) {
        if (lines.closed) throw codedError("ERR_USE_AFTER_CLOSE", "readline was closed");
        output?.write(query);
        questions.push(args.at(-1));
      },
      pause: () => (input.pause(), lines),
      resume: () => (input.resume(), lines),
      prompt: () => void output?.write(shown),
      setPrompt: (text) => void (shown = text),
      getPrompt: () => shown,
      write: take,
    };
    lines[Symbol.asyncIterator] = () => {
      const queue = new (Builtins.get("stream").Readable)({ objectMode: true, read() {} });
      lines.on("line", queue.push.bind(queue)).on("error", queue.destroy.bind(queue));
      lines.on("close", () => queue.push(null));
      return queue[Symbol.asyncIterator]();
    };
    input.on("data", take).on("end", finish).on("error", lines.emit.bind(lines, "error")).resume();
    return Object.assign(lines, methods, { input, output, terminal: false });
  }

  /** @type {Fn} */
  function promising(first, second) {
    const lines = createInterface(first, second);
    const { question } = lines;
    return Object.assign(lines, {
      question: (/** @type {string} */ query) => new Promise((answer) => question(query, answer)),
    });
  }

  /** @type {Fn} */
  const noCursor = (...args) => (args.find((arg) => typeof arg === "function")?.(), true);
  const cursor = { clearLine: noCursor, clearScreenDown: noCursor, cursorTo: noCursor, moveCursor: noCursor };
  return {
    createInterface,
    Interface: createInterface,
    ...cursor,
    emitKeypressEvents() {},
    promises: { createInterface: promising },
  };
}
