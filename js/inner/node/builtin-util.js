"use strict";
/* exported makeUtil, makeConsole */

function makeUtil() {
  const { inspect, format, formatWithOptions, stripVTControlCharacters } = engine.libraries.inspect();
  const library = Object.assign(engine.libraries.util(), { inspect, format });
  const custom = Symbol.for("nodejs.util.promisify.custom");
  const { promisify } = library;
  /** @type {Api} */
  const newer = {
    promisify: Object.assign((/** @type {any} */ fn) => fn?.[custom] ?? promisify(fn), { custom }),
    isDeepStrictEqual: (a, b) => engine.libraries.comparisons().isDeepStrictEqual(a, b),
    parseArgs: (config) => engine.libraries.parseArgs().parseArgs(config),
    styleText: (_style, text) => text, // output never goes to a terminal
    toUSVString: (text) => String(text).toWellFormed(),
  };
  const types = { ...library.types, isNativeError: (/** @type {unknown} */ value) => value instanceof Error };
  Object.assign(types, { isProxy: () => false, isExternal: () => false });
  types.isModuleNamespaceObject = (/** @type {any} */ value) => value?.[Symbol.toStringTag] === "Module";
  return { ...library, ...newer, types, formatWithOptions, stripVTControlCharacters, TextEncoder, TextDecoder };
}

/** Rows as console.table draws them. @param {any} data @param {string[]} [columns] */
function drawTable(data, columns) {
  const { inspect } = Builtins.get("util");
  const rows = Object.entries(data).map(([index, row]) => ({
    index,
    cells: Object(row) === row ? row : { Values: row },
  }));
  const names = columns ?? [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))];
  const shown = rows.map(({ index, cells }) => [
    index,
    ...names.map((name) => (name in cells ? inspect(cells[name], { depth: 0 }) : "")),
  ]);
  const head = ["(index)", ...names];
  const widths = head.map((_, at) => Math.max(...[head, ...shown].map((cells) => cells[at].length)));
  const line = (/** @type {string[]} */ cells) => `│ ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" │ ")} │`;
  const rule = (/** @type {string} */ marks) =>
    marks[0] + widths.map((width) => "─".repeat(width + 2)).join(marks[1]) + marks[2];
  return [rule("┌┬┐"), line(head), rule("├┼┤"), ...shown.map(line), rule("└┴┘")].join("\n");
}

/** @typedef {(text: string) => void} Printer */

/** @param {Printer} out @param {Printer} err */
function consoleOver(out, err) {
  /** @type {Fn} */
  const format = (...args) =>
    args.length === 1 && typeof args[0] === "string" ? args[0] : Builtins.get("util").format(...args);
  const [counts, started] = [new Map(), new Map()];
  let indent = "";
  /** @param {Printer} print @returns {Fn} */
  const printer =
    (print) =>
    (...args) =>
      print(`${indent ? format(...args).replace(/^/gm, indent) : format(...args)}\n`);
  const [log, error] = [printer(out), printer(err)];
  /** @type {Api} */
  const console = {
    ...{ log, info: log, debug: log, dirxml: log, error, warn: error },
    dir: (value, options) => log(Builtins.get("util").inspect(value, { customInspect: false, ...options })),
    table: (data, columns) => log(Object(data) === data ? drawTable(data, columns) : data),
    trace: (...args) =>
      error(Object.assign(new Error(format(...args)), { name: "Trace" }).stack?.replace(/^Error/, "Trace")),
    assert: (ok, ...args) => void (ok || error(`Assertion failed${args.length ? `: ${format(...args)}` : ""}`)),
    group: (...args) => void (args.length && log(...args), (indent += "  ")),
    groupCollapsed: (...args) => console.group(...args),
    groupEnd: () => void (indent = indent.slice(2)),
    count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void started.set(label, Loop.clock()),
    timeLog: (label = "default", ...args) =>
      log(`${label}: ${(Loop.clock() - started.get(label)).toFixed(3)}ms`, ...args),
    timeEnd: (label = "default") => void (console.timeLog(label), started.delete(label)),
    clear() {},
    timeStamp() {},
  };
  return console;
}

function makeConsole() {
  /** Goes through the stream once a script has it, and so may have replaced its write. @param {string} name @param {number} fd @returns {Printer} */
  const printer = (name, fd) => (text) => {
    const stream = Object.getOwnPropertyDescriptor(Process.object, name)?.value;
    if (stream) stream.write(text);
    else Process.write(fd, text);
  };
  /** @param {any} out @param {any} [err] */
  function Console(out, err) {
    const { stdout, stderr = stdout } = out.write ? { stdout: out, stderr: err } : out;
    return consoleOver(
      (text) => stdout.write(text),
      (text) => stderr.write(text),
    );
  }
  return Object.assign(consoleOver(printer("stdout", 1), printer("stderr", 2)), { Console });
}
