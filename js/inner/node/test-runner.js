"use strict";
/* exported TestCase */

/** A test or a suite of node:test. Its children run one at a time, in the order in which they were declared. */
class TestCase {
  /** The innermost one whose function is running. @type {TestCase | undefined} */
  static running;
  /** @type {TestCase[]} */
  children = [];
  /** @type {Record<string, Fn[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {{error: unknown, cancelled?: boolean} | undefined} */
  failure;
  /** Settles when every child so far has run. @type {Promise<unknown>} */
  queue;
  /** Ends the wait for its function, while there is one. @type {((error: unknown) => void) | undefined} */
  interrupt;
  /** @type {Promise<unknown>} */
  declared = Promise.resolve();
  finished = false;
  ms = 0;
  /** @type {number | undefined} */
  planned;
  assertions = 0;
  #begin = () => {};

  /** @param {TestCase | undefined} parent @param {string} name @param {any} options @param {Fn} fn @param {boolean} [isSuite] */
  constructor(parent, name, options, fn, isSuite = false) {
    this.parent = parent;
    this.name = name;
    /** @type {any} */
    this.options = { timeout: parent?.options.timeout, ...options };
    this.fn = fn;
    this.isSuite = isSuite;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : -1;
    this.place = Stacks.placeIn(new Error().stack);
    this.queue = new Promise((resolve) => (this.#begin = () => resolve(undefined)));
    this.abort = globalThis.AbortController && new AbortController();
    this.context = makeTestContext(this);
  }

  /** It and those around it, the outermost first. @returns {TestCase[]} */
  get line() {
    return [...(this.parent?.line ?? []), this];
  }

  get fullName() {
    return this.line
      .slice(1)
      .map(({ name }) => name)
      .join(" > ");
  }

  /** Whether it counts against its parent. */
  get failed() {
    return Boolean(this.failure) && !this.options.todo;
  }

  /** @param {unknown} error */
  fail(error, cancelled = false) {
    this.failure ??= { error, cancelled };
  }

  /** @param {TestCase} child */
  add(child) {
    this.children.push(child);
    if (this.finished) child.fail("test could not be started because its parent finished");
    return (this.queue = this.queue.then(() => child.run()));
  }

  /** Calls a test's function or a hook, and waits for its promise or its callback. @param {Fn} fn @param {object} context */
  async attempt(fn, context = this.context) {
    const { timeout } = this.options;
    const outer = TestCase.running;
    let timer;
    TestCase.running = this;
    try {
      await new Promise((resolve, reject) => {
        this.interrupt = reject;
        const expire = () => (this.fail(`test timed out after ${timeout}ms`, true), resolve(undefined));
        if (timeout < Infinity) timer = Loop.timers.setTimeout(expire, timeout);
        if (fn.length < 2) Promise.resolve(fn.call(context, context)).then(resolve, reject);
        else fn.call(context, context, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined)));
      });
    } catch (error) {
      this.fail(error);
    }
    Loop.timers.clearTimeout(timer);
    this.interrupt = undefined;
    TestCase.running = outer;
  }

  /** Runs the before hooks that have not run yet. */
  async prepare() {
    for (const hook of this.hooks.before.splice(0)) if (!this.failure) await this.attempt(hook);
    return !this.failure;
  }

  /** Lets the children run, and waits for them all. */
  async runChildren() {
    this.#begin();
    for (let waited; waited !== this.queue;) await (waited = this.queue);
  }

  async run() {
    await this.declared;
    if (!TestSession.selects(this)) return;
    const { parent } = this;
    if (parent?.hooks.before.length && !(await parent.prepare())) parent.options.unprepared = true;
    if (parent?.options.unprepared) this.fail("test did not finish before its parent and was cancelled", true);
    if (this.failure) this.options.unprepared = true;
    TestSession.started(this);
    const began = Loop.clock();
    if (!this.options.skip) await (this.isSuite ? this.runChildren() : this.failure || this.runBody());
    for (const hook of this.hooks.after) await this.attempt(hook);
    const failures = this.children.filter((child) => child.failed).length;
    if (failures) this.fail(`${failures} subtest${failures > 1 ? "s" : ""} failed`);
    this.context.mock.reset();
    this.abort?.abort();
    this.finished = true;
    this.ms = Loop.clock() - began;
    TestSession.ended(this);
  }

  async runBody() {
    const around = this.line.slice(0, -1);
    for (const hook of around.flatMap(({ hooks }) => hooks.beforeEach)) if (!this.failure) await this.attempt(hook);
    this.#begin();
    if (!this.failure) await this.attempt(this.fn);
    await this.runChildren();
    // A rejection that nothing handled belongs to the test that made it.
    await this.attempt(() => Loop.hold(new Promise((resolve) => engine.afterRejections(() => resolve(undefined)))));
    if (this.planned !== undefined && this.planned !== this.assertions) {
      this.fail(`plan expected ${this.planned} assertions but received ${this.assertions}`);
    }
    for (const hook of around.reverse().flatMap(({ hooks }) => hooks.afterEach)) await this.attempt(hook);
  }
}
