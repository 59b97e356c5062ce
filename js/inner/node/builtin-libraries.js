"use strict";
/* exported makeAssert, makeBuffer, makeEvents, makePath, makeStream, makeConsumers, makeUrl */

// The built-in modules that a library provides, with what Node has gained since.

function makeAssert() {
  Builtins.get("util"); // so that its messages use the newer inspect
  return engine.libraries.assert();
}

function makeBuffer() {
  const library = engine.libraries.buffer();
  const { Buffer } = library;
  const { from, isEncoding } = Buffer;
  const { toString } = Buffer.prototype;
  /** @type {Api} */
  const statics = {
    from: (value, encoding, length) => from(value, encoding === "base64url" ? "base64" : encoding, length),
    isEncoding: (encoding) => encoding === "base64url" || isEncoding(encoding),
  };
  /** @type {Api} */
  const methods = {
    toString(/** @type {string} */ encoding, /** @type {number[]} */ ...range) {
      if (encoding !== "base64url") return toString.call(this, encoding, ...range);
      return toString
        .call(this, "base64", ...range)
        .replace(/[+/=]/g, (/** @type {string} */ mark) => ({ "+": "-", "/": "_" })[mark] ?? "");
    },
  };
  Object.assign(Buffer, statics);
  Object.assign(Buffer.prototype, methods);
  const constants = { MAX_LENGTH: library.kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 };
  return { ...library, constants, atob, btoa, Blob: globalThis.Blob, File: globalThis.File };
}

function makeEvents() {
  /** @type {Api} */
  const newer = {
    getEventListeners: (emitter, name) => emitter.listeners(name),
    setMaxListeners: (most, ...emitters) => emitters.forEach((emitter) => emitter.setMaxListeners?.(most)),
    on(emitter, name, { signal } = {}) {
      const queue = new (Builtins.get("stream").Readable)({ objectMode: true, signal, read() {} });
      const add = (/** @type {unknown[]} */ ...args) => queue.push(args);
      const fail = (/** @type {Error} */ error) => queue.destroy(error);
      emitter.on(name, add).on("error", fail);
      return queue.on("close", () => emitter.off(name, add).off("error", fail))[Symbol.asyncIterator]();
    },
  };
  return Object.assign(engine.libraries.events(), newer);
}

function makePath() {
  const library = engine.libraries.path();
  /** @type {Api} */
  const newer = {
    resolve: (...parts) => library.resolve(Process.object.cwd(), ...parts),
    toNamespacedPath: (path) => path,
    matchesGlob: (path, pattern) => engine.libraries.picomatch()(pattern)(path),
  };
  const path = { ...library, ...newer, win32: Builtins.get("path/win32") };
  return Object.assign(path, { posix: path });
}

function makeStream() {
  Builtins.get("buffer");
  const library = engine.libraries.stream();
  // The library takes its ticks from a stand-in for process, whose own are timers.
  Object.assign(engine.libraries.streamProcess(), { nextTick: Loop.nextTick });
  for (const key of Reflect.ownKeys(library).filter((key) => !Object.hasOwn(library.Stream, key))) {
    Object.defineProperty(library.Stream, key, {
      value: library[key],
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return library.Stream;
}

function makeConsumers() {
  const { Buffer } = Builtins.get("buffer");
  /** @type {Api} */
  const consumers = {
    async buffer(stream) {
      const chunks = [];
      for await (const chunk of stream) chunks.push(Buffer.from(chunk));
      return Buffer.concat(chunks);
    },
    arrayBuffer: async (stream) => new Uint8Array(await consumers.buffer(stream)).buffer,
    text: async (stream) => String(await consumers.buffer(stream)),
    json: async (stream) => JSON.parse(await consumers.text(stream)),
  };
  return consumers;
}

function makeUrl() {
  /** @type {Api} */
  const newer = {
    fileURLToPath(address) {
      const { protocol, pathname } = new URL(String(address));
      if (protocol !== "file:") throw codedError("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file", TypeError);
      return decodeURIComponent(pathname);
    },
    pathToFileURL(path) {
      const whole = Builtins.get("path")
        .resolve(path)
        .replace(/(?<!\/)$/, path.endsWith("/") ? "/" : "");
      return new URL(`file://${encodeURI(whole).replace(/[?#]/g, encodeURIComponent)}`);
    },
    format: (address) => (address instanceof URL ? address.href : engine.libraries.url().format(address)),
    domainToASCII: (name) => engine.libraries.punycode().toASCII(name),
    domainToUnicode: (name) => engine.libraries.punycode().toUnicode(name),
  };
  return { ...engine.libraries.url(), ...newer, URL, URLSearchParams };
}
