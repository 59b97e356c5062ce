"use strict";
/* exported Inspect */

/** Values as text, as a console shows them. Unlike JSON it keeps undefined, NaN, maps and cycles. */
const Inspect = (() => {
  const MAX_DEPTH = 6;
  const MAX_ITEMS = 200;
  const MAX_VALUES = 10_000;

  /** @param {unknown} root */
  function show(root) {
    let budget = MAX_VALUES;

    /** @param {any} value @param {object[]} parents @returns {string} */
    function write(value, parents) {
      if (typeof value === "string") return JSON.stringify(value);
      if (typeof value === "bigint") return `${value}n`;
      if (typeof value === "function") return `[function ${value.name || "anonymous"}]`;
      if (typeof value !== "object" || value === null) return String(value);
      if (value instanceof Error || value instanceof RegExp || value instanceof URL) return String(value);
      if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
      if (value instanceof Promise) return "[a Promise: await it]";
      if (value instanceof ArrayBuffer) return `ArrayBuffer(${value.byteLength})`;
      if (typeof Element !== "undefined" && value instanceof Element) return `<${value.localName}>`;
      if (parents.includes(value)) return "[circular]";
      if (parents.length >= MAX_DEPTH || budget < 0) return "…";

      const inner = (/** @type {unknown} */ item) => (budget--, write(item, [...parents, value]));
      const kind = value.constructor?.name ?? "Object";
      if (Array.isArray(value)) return `[${list(value, value.length, inner)}]`;
      if (value instanceof Set) return `Set {${list(value, value.size, inner)}}`;
      if (value instanceof Map) return `Map {${list(value, value.size, ([k, v]) => `${inner(k)} => ${inner(v)}`)}}`;
      if (ArrayBuffer.isView(value) && "length" in value) {
        const numbers = /** @type {Uint8Array} */ (value);
        return `${kind} [${list(numbers, numbers.length, inner)}]`;
      }
      const keys = Object.keys(value);
      const fields = list(keys, keys.length, (key) => `${JSON.stringify(key)}: ${inner(value[key])}`);
      return `${kind === "Object" ? "" : `${kind} `}{${fields}}`;
    }

    try {
      return typeof root === "string" ? root : write(root, []);
    } catch (error) {
      return `[a value that cannot be shown: ${error}]`;
    }
  }

  /** @param {Iterable<any>} items @param {number} count @param {(item: any) => string} write */
  function list(items, count, write) {
    const parts = [];
    for (const item of items) {
      if (parts.length === MAX_ITEMS) {
        parts.push(`… ${count - MAX_ITEMS} more`);
        break;
      }
      parts.push(write(item));
    }
    return parts.join(", ");
  }

  /** The arguments of one console call, with its %s, %d, %o and %c filled in. @param {unknown[]} args */
  function line(args) {
    const [first, ...rest] = args;
    if (typeof first !== "string") return args.map(show).join(" ");
    const head = first.replace(/%[sdifoOc]/g, (mark) => {
      if (rest.length === 0) return mark;
      const value = rest.shift();
      return mark === "%c" ? "" : show(value);
    });
    return [head, ...rest.map(show)].join(" ");
  }

  return { show, line };
})();
