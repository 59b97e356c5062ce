"use strict";
/* exported makeOs, makeTimerPromises, makeVm, makeAsyncHooks, makeDiagnosticsChannel */

// The built-in modules that are a few lines each.

function makeOs() {
  const facts = {
    ...{
      platform: "linux",
      type: "Linux",
      arch: "x64",
      machine: "x86_64",
      release: "6.0.0",
      version: "",
      endianness: "LE",
    },
    ...{
      hostname: "localhost",
      homedir: "/",
      tmpdir: "/tmp",
      availableParallelism: 1,
      totalmem: 2 ** 31,
      freemem: 2 ** 30,
    },
    ...{ uptime: 0, loadavg: [0, 0, 0], networkInterfaces: {}, cpus: [{ model: "unknown", speed: 0, times: {} }] },
    userInfo: { username: "agent", uid: 1000, gid: 1000, homedir: "/", shell: "/bin/sh" },
  };
  const signals = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGABRT: 6, SIGKILL: 9, SIGPIPE: 13, SIGTERM: 15 };
  const errno = Object.fromEntries(Object.entries(SYSTEM_ERRORS).map(([code, [number]]) => [code, -number]));
  const getters = Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, () => fact]));
  return { ...getters, EOL: "\n", devNull: "/dev/null", constants: { signals, errno } };
}

function makeTimerPromises() {
  /** @param {(done: () => void) => () => void} start gives what cancels it @param {unknown} value @param {AbortSignal} [signal] */
  const wait = (start, value, signal) =>
    new Promise((resolve, reject) => {
      const cancel = start(() => resolve(value));
      const abort = () => {
        cancel();
        reject(
          Object.assign(codedError("ABORT_ERR", "The operation was aborted"), {
            name: "AbortError",
            cause: signal?.reason,
          }),
        );
      };
      if (signal?.aborted) abort();
      else signal?.addEventListener("abort", abort);
    });
  /** It uses the global timers, so that mocking those mocks these. @param {Fn} set @param {Fn} clear @returns {Fn} */
  const promised =
    (set, clear) =>
    (ms, value, { signal, ref = true } = {}) =>
      wait(
        (done) => {
          const timer = set(done, ms);
          if (!ref) timer.unref?.();
          return () => clear(timer);
        },
        value,
        signal,
      );
  const sleep = promised(
    (done, ms) => setTimeout(done, ms),
    (timer) => clearTimeout(timer),
  );
  const soon = promised(Loop.timers.setImmediate, Loop.timers.clearImmediate);
  /** @type {Api} */
  const timers = {
    setTimeout: sleep,
    setImmediate: (value, options) => soon(0, value, options),
    async *setInterval(ms, value, options) {
      for (;;) yield sleep(ms, value, options);
    },
  };
  return { ...timers, scheduler: { wait: (/** @type {number} */ ms) => sleep(ms), yield: () => soon() } };
}

/** A context is an object that comes before the globals. There is no second realm. */
function makeVm() {
  const contexts = new WeakSet();
  /** @param {any} options */
  const nameIn = (options) => (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";
  /** @type {Api} */
  const vm = {
    createContext: (context = {}) => (contexts.add(context), context),
    isContext: (context) => contexts.has(context),
    runInThisContext: (code, options) => engine.evaluate(code, nameIn(options)),
    runInContext(code, context, options) {
      const scope = new Proxy(context, {
        has: (_, key) => key !== "eval" && key !== "$code_",
        get: (_, key) => (key === "globalThis" ? context : Reflect.get(key in context ? context : globalThis, key)),
      });
      const run = engine.evaluate("(function($scope_,$code_){with($scope_)return eval($code_)})", "node:internal/vm");
      return run.call(context, scope, `${code}\n//# sourceURL=${encodeURI(nameIn(options))}`);
    },
    runInNewContext: (code, context, options) => vm.runInContext(code, vm.createContext(context), options),
    compileFunction: (code, names = [], options) => engine.evaluate(`(function(${names}){${code}\n})`, nameIn(options)),
  };
  class Script {
    /** @param {string} code @param {unknown} [options] */
    constructor(code, options) {
      this.runInThisContext = () => vm.runInThisContext(code, options);
      this.runInContext = (/** @type {object} */ context) => vm.runInContext(code, context, options);
      this.runInNewContext = (/** @type {object} */ context) => vm.runInNewContext(code, context, options);
    }
  }
  return { ...vm, Script, constants: {} };
}

function makeAsyncHooks() {
  class AsyncResource {
    /** @param {Fn} fn @param {unknown} self @param {unknown[]} args */
    runInAsyncScope(fn, self, ...args) {
      return fn.apply(self, args);
    }
    /** @param {Fn} fn */
    bind(fn) {
      return fn;
    }
    static bind = AsyncResource.prototype.bind;
    emitDestroy() {}
  }
  const why = "an engine in a browser cannot follow a call across await";
  const methods = {
    run: unavailable("AsyncLocalStorage.run", why),
    enterWith: unavailable("AsyncLocalStorage.enterWith", why),
  };
  class AsyncLocalStorage {
    getStore() {}
    disable() {}
  }
  Object.assign(AsyncLocalStorage.prototype, methods);
  return {
    AsyncResource,
    AsyncLocalStorage,
    createHook: unavailable("async_hooks.createHook", why),
    executionAsyncId: () => 0,
  };
}

function makeDiagnosticsChannel() {
  const events = new (Builtins.get("events"))();
  /** @type {Api} */
  const api = {
    subscribe: (name, listener) => void events.on(name, listener),
    unsubscribe: (name, listener) => Boolean(events.off(name, listener)),
    hasSubscribers: (name) => events.listenerCount(name) > 0,
    channel: (name) => ({
      name,
      subscribe: api.subscribe.bind(null, name),
      unsubscribe: api.unsubscribe.bind(null, name),
      publish: (/** @type {unknown} */ message) => void events.emit(name, message, name),
      get hasSubscribers() {
        return api.hasSubscribers(name);
      },
    }),
    tracingChannel: () => ({ hasSubscribers: false, subscribe: unavailable("TracingChannel.subscribe") }),
  };
  return api;
}
