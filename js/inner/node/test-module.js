"use strict";
/* exported makeTestModule, makeTestContext, TestSession */

/** The tests of this process: which of them run, and what becomes of a fault that none of them caught. */
const TestSession = (() => {
  const PENDING = "Promise resolution is still pending but the event loop has already resolved";
  /** @type {TestCase} */
  let root;
  /** @type {ReturnType<typeof makeTestReport>} */
  let report;
  /** @type {TestSettings} */
  let settings;
  let closing = false;

  /** @param {TestCase} test @returns {TestCase[]} */
  const withChildren = (test) => [test, ...test.children.flatMap(withChildren)];

  /** @param {TestCase} test */
  function selects(test) {
    /** @param {RegExp[]} patterns @param {TestCase} it */
    const named = (patterns, it) =>
      patterns.some((pattern) => pattern.test(it.name) || pattern.test(it.fullName.replaceAll(" > ", " ")));
    const kin = [...test.line.slice(1), ...withChildren(test)];
    if (named(settings.skipped, test) || (settings.wanted.length && !kin.some((it) => named(settings.wanted, it))))
      return false;
    if (!settings.only || withChildren(test).some((it) => it.options.only)) return true;
    const { parent = root } = test;
    return (
      parent !== root &&
      !parent.options.runOnly &&
      !withChildren(parent)
        .slice(1)
        .some((it) => it.options.only)
    );
  }

  /** @param {unknown} error */
  function blame(error) {
    if (TestCase.running?.interrupt) return TestCase.running.interrupt(error);
    root.fail(error);
    return undefined;
  }

  /** With nothing left to wait for, a test that still waits has hung. */
  function drained() {
    const stuck = TestCase.running;
    if (stuck?.interrupt) stuck.fail(PENDING, true);
    else if (closing) return false;
    if (stuck?.interrupt) return (stuck.interrupt(PENDING), true);
    closing = true;
    (async () => {
      for (const hook of root.hooks.after) await root.attempt(hook);
    })();
    return true;
  }

  function finish() {
    for (const test of withChildren(root).filter((it) => it.interrupt && it !== root)) {
      test.fail("the process ended before the test did", true);
      report.ended(test);
    }
    if (root.failure)
      report.ended(Object.assign(root, { name: Process.object.argv[1] ?? "[eval]", depth: 0, isSuite: false }));
    if (report.failed()) Process.object.exitCode ||= 1;
    if (settings.child) Process.report(report.totals);
    else report.summarise();
  }

  function open() {
    settings = testSettings(Process.object.execArgv);
    report = makeTestReport(settings);
    root = new TestCase(undefined, "<root>", { timeout: settings.timeout }, () => {}, true);
    Loop.timers.setImmediate(() => root.runChildren());
    Process.object.on("uncaughtException", blame).on("unhandledRejection", blame).on("exit", finish);
    Process.whenDrained.push(drained);
    return root;
  }

  return {
    selects,
    root: () => root ?? open(),
    started: (/** @type {TestCase} */ test) => report.started(test),
    ended: (/** @type {TestCase} */ test) => report.ended(test),
  };
})();

/** Reads (name, options, fn), any of which may be left out. @param {any[]} args @param {object} [more] options @returns {[string, any, Fn]} */
function testArguments(args, more) {
  const [name, options, fn] = ["string", "object", "function"].map((type) => args.find((arg) => typeof arg === type));
  return [name ?? (fn?.name || "<anonymous>"), { ...options, ...more }, fn ?? (() => {})];
}

/** The `t` of a test's function. @param {TestCase} test @returns {any} */
function makeTestContext(test) {
  const hooks = Object.keys(test.hooks).map((name) => [name, (/** @type {Fn} */ fn) => void test.hooks[name].push(fn)]);
  /** @type {Api} */
  const methods = {
    test: (...args) => (test.assertions++, test.add(new TestCase(test, ...testArguments(args)))),
    skip: (why) => void (test.options.skip = why || true),
    todo: (why) => void (test.options.todo = why || true),
    plan: (count) => void (test.planned = count),
    runOnly: (on) => void (test.options.runOnly = on),
    diagnostic: (text) => void test.diagnostics.push(text),
    async waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
      for (
        const due = Loop.clock() + timeout;
        ;
        await new Promise((resolve) => Loop.timers.setTimeout(resolve, interval))
      ) {
        try {
          return await condition();
        } catch (cause) {
          if (Loop.clock() > due) throw new Error("waitFor() timed out", { cause });
        }
      }
    },
  };
  const context = {
    name: test.name,
    fullName: test.fullName,
    filePath: Process.object.argv[1],
    signal: test.abort?.signal,
    mock: makeMockTracker(),
  };
  return lazily(Object.assign(context, methods, Object.fromEntries(hooks)), {
    assert() {
      const assert = { ...Builtins.get("assert"), snapshot: unavailable("t.assert.snapshot") };
      const counted = Object.keys(assert).map((name) => [
        name,
        (/** @type {unknown[]} */ ...args) => (test.assertions++, assert[name](...args)),
      ]);
      return Object.fromEntries(counted);
    },
  });
}

/** node:test. */
function makeTestModule() {
  /** The suites whose functions are running, the innermost last. @type {TestCase[]} */
  const declaring = [];
  /** Those whose functions have awaited something. @type {TestCase[]} */
  const awaiting = [];
  /** The one whose function goes on at this moment, if it awaited something that had settled. @type {TestCase | undefined} */
  let resuming;
  const current = () =>
    declaring.at(-1) ??
    resuming ??
    TestCase.running ??
    awaiting.find((suite) => suite.options.resumed) ??
    TestSession.root();

  /** @param {TestCase} suite */
  function declare(suite) {
    declaring.push(suite);
    Promise.resolve().then(() => (resuming = suite));
    try {
      const result = suite.options.skip ? undefined : suite.fn.call(suite.context, suite.context);
      if (!result?.then) return;
      awaiting.push(suite);
      Promise.resolve().then(() => (suite.options.resumed = true));
      suite.declared = result.catch(suite.fail.bind(suite)).finally(() => awaiting.splice(awaiting.indexOf(suite), 1));
    } catch (error) {
      suite.fail(error);
    } finally {
      declaring.pop();
      Promise.resolve().then(() => (resuming = undefined));
    }
  }

  /** @param {boolean} isSuite */
  function declarer(isSuite) {
    /** @param {object} [more] @returns {Fn} */
    const marked =
      (more) =>
      async (...args) => {
        const parent = current();
        const made = new TestCase(parent, ...testArguments(args, more), isSuite);
        const done = parent.add(made);
        if (isSuite) declare(made);
        if (!parent.isSuite || !parent.parent) await done; // a suite's children wait for its function to end
      };
    return Object.assign(marked(), {
      skip: marked({ skip: true }),
      todo: marked({ todo: true }),
      only: marked({ only: true }),
    });
  }

  const [test, suite] = [declarer(false), declarer(true)];
  const hooks = ["before", "after", "beforeEach", "afterEach"].map((name) => [
    name,
    (/** @type {Fn} */ fn) => void current().hooks[name].push(fn),
  ]);
  const others = {
    test,
    it: test,
    describe: suite,
    suite,
    mock: makeMockTracker(),
    run: unavailable("test.run", "use node --test"),
  };
  return Object.assign(test, others, Object.fromEntries(hooks));
}
