"use strict";
/* exported Builtins */

/** Node's built-in modules, each made when it is first asked for. */
const Builtins = (() => {
  const NO_NETWORK = "the shell has no network, and a tab cannot listen";
  const ONE_PROCESS = "a script cannot start another process or thread";
  /** These are named only with node: before them. */
  const PREFIXED = ["test", "test/reporters", "sqlite"];
  /** @type {Map<string, any>} */
  const made = new Map();

  /** A module that can be loaded, and fails when it is used. @param {string} name @param {string} [why] @param {object} [working] */
  const absent = (name, why, working = {}) =>
    new Proxy(working, {
      get(members, key) {
        const probing = typeof key === "symbol" || ["then", "default", "__esModule"].includes(key);
        if (!probing && !(key in members)) Reflect.set(members, key, unavailable(`${name}.${key}`, why));
        return Reflect.get(members, key);
      },
    });

  /** @param {string} names @param {string} [why] */
  const allAbsent = (names, why) => Object.fromEntries(names.split(" ").map((name) => [name, () => absent(name, why)]));

  /** @type {Record<string, () => any>} */
  const makers = {
    ...allAbsent("dgram dns dns/promises http http2 https net tls", NO_NETWORK),
    ...allAbsent("cluster", ONE_PROCESS),
    ...allAbsent("domain inspector path/win32 repl sqlite test/reporters trace_events v8 wasi"),
    assert: makeAssert,
    "assert/strict": () => get("assert").strict,
    async_hooks: makeAsyncHooks,
    buffer: makeBuffer,
    child_process: () => absent("child_process", ONE_PROCESS, { spawn: spawnNode }),
    console: makeConsole,
    constants: () => ({ ...get("fs").constants }),
    crypto: makeCrypto,
    diagnostics_channel: makeDiagnosticsChannel,
    events: makeEvents,
    fs: makeFs,
    "fs/promises": () => get("fs").promises,
    module: () => Loader.Module,
    os: makeOs,
    path: makePath,
    "path/posix": () => get("path"),
    perf_hooks: () =>
      absent("perf_hooks", undefined, { performance, PerformanceObserver: globalThis.PerformanceObserver }),
    process: () => Process.object,
    punycode: () => engine.libraries.punycode(),
    querystring: () => ({
      escape: encodeURIComponent,
      unescape: decodeURIComponent,
      ...engine.libraries.querystring(),
    }),
    readline: makeReadline,
    "readline/promises": () => get("readline").promises,
    stream: makeStream,
    "stream/consumers": makeConsumers,
    "stream/promises": () => get("stream").promises,
    "stream/web": () => globalsNamed(/Stream|QueuingStrategy$/),
    string_decoder: () => (get("buffer"), engine.libraries.stringDecoder()),
    sys: () => get("util"),
    test: makeTestModule,
    timers: () => ({ ...Loop.timers, promises: get("timers/promises") }),
    "timers/promises": makeTimerPromises,
    tty: () => absent("tty", "output never goes to a terminal", { isatty: () => false }),
    url: makeUrl,
    util: makeUtil,
    "util/types": () => get("util").types,
    vm: makeVm,
    worker_threads: () =>
      absent("worker_threads", ONE_PROCESS, {
        isMainThread: true,
        threadId: 0,
        parentPort: null,
        workerData: null,
        ...globalsNamed(/^Message(Channel|Port)$/),
      }),
    zlib: makeZlib,
  };

  /** @param {RegExp} pattern */
  const globalsNamed = (pattern) =>
    Object.fromEntries(
      Object.getOwnPropertyNames(globalThis).flatMap((name) =>
        pattern.test(name) ? [[name, Reflect.get(globalThis, name)]] : [],
      ),
    );

  /** @param {string} written with node: or without @returns {any} */
  function get(written) {
    const name = written.replace(/^node:/, "");
    if (!made.has(name)) made.set(name, makers[name]());
    return made.get(name);
  }

  return {
    get,
    /** @param {string} name */
    has: (name) => Object.hasOwn(makers, name.replace(/^node:/, "")) && !PREFIXED.includes(name),
    names: Object.keys(makers)
      .filter((name) => !PREFIXED.includes(name))
      .sort(),
  };
})();
