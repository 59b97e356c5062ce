"use strict";
/* exported Evaluate */

/** The agent's code, run in the page as a console would run it. */
const Evaluate = (() => {
  const LIMIT_MS = 10_000;
  const MAX_TEXT = 8000;
  const LOCATION = /\b(?:window|document|self|globalThis)\.location\b/g;
  const AsyncFunction = /** @type {FunctionConstructor} */ (Object.getPrototypeOf(async () => {}).constructor);

  /** @param {string} code */
  function isScript(code) {
    try {
      new Function("", "eval(arguments[0])")(`throw null;${code}`);
    } catch (thrown) {
      return thrown === null;
    }
  }

  /** An expression, a script whose last value counts, or a body with await and return. @param {string} code */
  function compile(code) {
    try {
      return new AsyncFunction(`with (arguments[0]) return (${code.replace(/[;\s]+$/, "")}\n)`);
    } catch {
      const body = isScript(code) ? `return eval(${JSON.stringify(code)})` : code;
      return new AsyncFunction(`with (arguments[0]) {${body}\n}`);
    }
  }

  /** @param {{code: string}} request */
  async function run({ code }) {
    const scope = Object.create(null, {
      location: { get: () => Reflect.get(window, "__location"), set: Address.go },
    });
    const late = Pace.sleep(LIMIT_MS).then(() => Promise.reject(new Error(`no result after ${LIMIT_MS} ms`)));
    try {
      const value = await Promise.race([late, (async () => compile(code.replace(LOCATION, "__location"))(scope))()]);
      const shown = value instanceof Element ? value.outerHTML : Inspect.show(value);
      const cut = shown.length - MAX_TEXT;
      return `=> ${shown.slice(0, MAX_TEXT)}${cut > 0 ? `… (${cut} more characters)` : ""}`;
    } catch (thrown) {
      throw new Error(`The code failed: ${Inspect.show(thrown)}`, { cause: thrown });
    }
  }

  return { run };
})();
