"use strict";
/* exported makeMockTracker */

/** The `mock` of node:test. */
function makeMockTracker() {
  /** @type {(() => void)[]} */
  const restorers = [];

  /** @param {Fn} original @param {Fn} implementation @param {{times?: number}} options */
  function spy(original, implementation, { times = Infinity } = {}, putBack = () => {}) {
    /** @type {object[]} */
    let calls = [];
    /** @type {Map<number, Fn>} */
    const once = new Map();
    const mock = {
      get calls() {
        return [...calls];
      },
      callCount: () => calls.length,
      resetCalls: () => void (calls = []),
      mockImplementation: (/** @type {Fn} */ fn) => void (implementation = fn),
      mockImplementationOnce: (/** @type {Fn} */ fn, onCall = calls.length) => void once.set(onCall, fn),
      restore: () => void ((implementation = original), putBack()),
    };
    /** @param {unknown[]} args @param {unknown} self @param {unknown} target @param {(fn: Fn) => any} invoke */
    function record(args, self, target, invoke) {
      const fn = once.get(calls.length) ?? implementation;
      const call = {
        arguments: [...args],
        error: /** @type {unknown} */ (undefined),
        result: undefined,
        stack: new Error(),
        target,
        this: self,
      };
      once.delete(calls.length);
      if (calls.length + 1 === times) mock.restore();
      try {
        call.result = invoke(fn);
        if (target) call.this = call.result;
        return /** @type {any} */ (call.result);
      } catch (error) {
        throw (call.error = error);
      } finally {
        calls.push(call);
      }
    }
    restorers.push(mock.restore);
    return new Proxy(original, {
      get: (fn, key) => (key === "mock" ? mock : Reflect.get(fn, key)),
      apply: (_, self, args) => record(args, self, undefined, (fn) => fn.apply(self, args)),
      construct: (target, args, made) => record(args, undefined, target, (fn) => Reflect.construct(fn, args, made)),
    });
  }

  /** @param {any} object @param {PropertyKey} name @returns {any} */
  const descriptorOf = (object, name) =>
    object && (Object.getOwnPropertyDescriptor(object, name) ?? descriptorOf(Object.getPrototypeOf(object), name));

  /** @param {string} [accessor] get or set @returns {Fn} */
  const replacer =
    (accessor) =>
    (object, name, ...rest) => {
      const [implementation, options] = ["function", "object"].map((type) => rest.find((arg) => typeof arg === type));
      const part = accessor ?? (options?.getter ? "get" : options?.setter ? "set" : "value");
      const original = part === "value" ? object[name] : descriptorOf(object, name)?.[part];
      if (typeof original !== "function")
        throw codedError(
          "ERR_INVALID_ARG_VALUE",
          `The argument 'methodName' must be a method. Received ${original}`,
          TypeError,
        );
      const before = descriptorOf(object, name);
      const mocked = spy(
        original,
        implementation ?? original,
        options,
        () => void Object.defineProperty(object, name, before),
      );
      Object.defineProperty(object, name, {
        ...(part === "value" ? { writable: true } : before),
        configurable: true,
        [part]: mocked,
      });
      return mocked;
    };

  /** @type {any} */
  let clock;
  const enabled = () => {
    if (!clock)
      throw codedError(
        "ERR_INVALID_STATE",
        "Invalid state: You should enable MockTimers first by calling the .enable function",
      );
    return clock;
  };
  /** @type {Api} */
  const timers = {
    enable(options = {}) {
      if (clock) throw codedError("ERR_INVALID_STATE", "Invalid state: MockTimers is already enabled!");
      const { apis = ["setTimeout", "setInterval", "setImmediate", "Date"], now = 0 } = Array.isArray(options)
        ? { apis: options }
        : options;
      const toFake = [...apis].flatMap((name) =>
        name.startsWith("set") ? [name, name.replace("set", "clear")] : name === "Date" ? name : [],
      );
      clock = engine.libraries
        .fakeTimers()
        .withGlobal(globalThis)
        .install({ now, toFake, shouldClearNativeTimers: true });
    },
    tick: (ms = 1) => void enabled().tick(ms),
    runAll: () => void enabled().runToLast(),
    setTime: (ms) => void enabled().setSystemTime(ms),
    reset: () => void (clock?.uninstall(), (clock = undefined)),
  };

  const restoreAll = () => restorers.toReversed().forEach((restore) => restore());
  return {
    /** @type {Fn} */
    fn(...args) {
      const [original = function () {}, implementation = original] = args.filter((arg) => typeof arg === "function");
      return spy(
        original,
        implementation,
        args.find((arg) => typeof arg === "object"),
      );
    },
    ...{ method: replacer(), getter: replacer("get"), setter: replacer("set"), timers, restoreAll },
    module: unavailable("mock.module"),
    reset: () => void (restoreAll(), timers.reset(), (restorers.length = 0)),
  };
}
