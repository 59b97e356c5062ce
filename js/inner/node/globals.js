"use strict";
/* exported installGlobals */

/** Makes the engine's global scope look like Node's. */
function installGlobals() {
  /** @type {any} */
  const scope = globalThis;
  Stacks.install();
  const { fetch } = scope;
  const noNetwork = unavailable("fetch", "the shell has no network. Use the http_get tool");
  const values = {
    ...Loop.timers,
    global: globalThis,
    process: Process.object,
    navigator: { userAgent: `Node.js/${parseInt(NODE_VERSION)}`, platform: "linux", language: "en-US" },
    /** @param {string} to @param {RequestInit} [init] */
    fetch: async (to, init) => (/^(data|blob):/.test(to) ? Loop.hold(fetch(to, init)) : noNetwork()),
    WebSocket: unavailable("WebSocket", "the shell has no network"),
  };
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(scope, name, { value, writable: true, configurable: true, enumerable: true });
  }
  const promised = Symbol.for("nodejs.util.promisify.custom");
  for (const name of ["setTimeout", "setImmediate"]) {
    Object.defineProperty(scope[name], promised, { get: () => Builtins.get("timers/promises")[name] });
  }
  lazily(scope, { Buffer: () => Builtins.get("buffer").Buffer, console: () => Builtins.get("console") }, false);

  // The engine does this work outside the event loop, which must not end meanwhile.
  const body = "arrayBuffer blob bytes formData json text";
  holdDuring(scope.WebAssembly, "compile compileStreaming instantiate instantiateStreaming");
  holdDuring(
    scope.SubtleCrypto?.prototype,
    "decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign verify",
  );
  for (const kind of [scope.Blob, scope.Request, scope.Response]) holdDuring(kind?.prototype, body);
}

/** @param {any} holder @param {string} names of its methods that return a promise */
function holdDuring(holder, names) {
  for (const name of names.split(" ").filter((name) => holder?.[name])) {
    holder[name] = new Proxy(holder[name], { apply: (method, self, args) => Loop.hold(method.apply(self, args)) });
  }
}
