"use strict";
/* exported Loop */

/** The event loop: ticks, timers and immediates in Node's order, and the end of the process when none is left. */
const Loop = (() => {
  const clock = performance.now.bind(performance);
  const wallTime = Date.now;
  /** @type {(() => void)[]} */
  let ticks = [];
  /** In the order in which they are due. @type {Timeout[]} */
  const timers = [];
  /** @type {Set<Immediate>} */
  const immediates = new Set();
  /** What is left to run of the present phase. @type {(Timeout | Immediate)[]} */
  let phase = [];
  let [held, lastId, activity, timersNext, stopped, waking] = [0, 0, 0, true, false, false];

  class Handle {
    #referenced = true;
    ref() {
      this.#referenced = true;
      return this;
    }
    unref() {
      this.#referenced = false;
      return this;
    }
    hasRef() {
      return this.#referenced;
    }
  }

  class Immediate extends Handle {
    /** @param {() => void} run */
    constructor(run) {
      super();
      this._onImmediate = run;
    }
  }

  class Timeout extends Handle {
    #id = ++lastId;
    due = 0;
    _destroyed = false;
    /** @param {() => void} run @param {number} ms @param {boolean} repeats */
    constructor(run, ms, repeats) {
      super();
      this._onTimeout = run;
      this._idleTimeout = ms >= 1 && ms < 2 ** 31 ? Math.trunc(ms) : 1;
      this._repeat = repeats;
      this.refresh();
    }
    refresh() {
      if (this._destroyed) return this;
      if (this.due) unlist(this);
      this.due = clock() + this._idleTimeout;
      timers.splice(timers.findLastIndex(({ due }) => due <= this.due) + 1, 0, this);
      wake();
      return this;
    }
    close() {
      this._destroyed = true;
      unlist(this);
      return this;
    }
    [Symbol.toPrimitive]() {
      return this.#id;
    }
  }

  /** @param {Timeout} timer */
  function unlist(timer) {
    const at = timers.indexOf(timer);
    if (at >= 0) timers.splice(at, 1);
    return at >= 0;
  }

  function wake() {
    activity++;
    if (waking) return;
    waking = true;
    engine.wakeAfter(0, turn);
  }

  /** @param {() => void} fn */
  function guarded(fn) {
    try {
      if (!stopped) fn();
    } catch (error) {
      Process.uncaught(error);
    }
  }

  function runTicks() {
    while (ticks.length) {
      const due = ticks;
      ticks = [];
      due.forEach(guarded);
    }
  }

  /** Runs a callback as Node does one of its own: its ticks come before any promise. @param {() => void} fn */
  function call(fn) {
    guarded(fn);
    runTicks();
  }

  /** Timers that are due and immediates take turns. */
  function nextPhase() {
    const now = clock();
    const due = timers.findIndex((timer) => timer.due > now);
    const ready = timers.slice(0, due < 0 ? timers.length : due);
    const takeTimers = ready.length > 0 && (timersNext || immediates.size === 0);
    timersNext = !takeTimers;
    return (takeTimers ? ready : [...immediates]).reverse();
  }

  /** One callback to a task, so that promises settle between any two. */
  function turn() {
    waking = false;
    if (stopped) return;
    if (!phase.length) {
      if (!held && ![...immediates].some((it) => it.hasRef()) && !timers.some((it) => it.hasRef())) return idle();
      phase = nextPhase();
    }
    const next = phase.pop();
    if (!next) return void (timers.length && engine.wakeAfter(Math.ceil(timers[0].due - clock()), turn));
    wake();
    if (next instanceof Immediate) return void (immediates.delete(next) && call(next._onImmediate));
    if (next.due > clock() || !unlist(next)) return;
    if (next._repeat) next.refresh();
    call(() => next._onTimeout());
  }

  function idle() {
    const before = activity;
    engine.afterRejections(() => activity === before && call(Process.drained));
  }

  /** @param {boolean} repeats @returns {Fn} */
  const timer =
    (repeats) =>
    (fn, ms, ...args) => {
      checkType(fn, "function", "callback");
      /** @type {Timeout} */
      const made = new Timeout(() => fn.apply(made, args), Number(ms), repeats);
      return made;
    };

  /** @type {Fn} */
  const clearTimer = (id) => void (id instanceof Timeout ? id : timers.find((it) => +it === Number(id)))?.close();

  /** @type {Api} */
  const api = {
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    setImmediate(fn, ...args) {
      checkType(fn, "function", "callback");
      const made = new Immediate(() => fn(...args));
      immediates.add(made);
      wake();
      return made;
    },
    clearImmediate: (made) => void immediates.delete(made),
  };

  return {
    ...{ call, wake, clock, wallTime },
    /** The real ones, whatever a test puts in their place. */
    timers: Object.freeze(api),
    /** @type {Fn} */
    nextTick(fn, ...args) {
      checkType(fn, "function", "callback");
      if (ticks.push(() => fn(...args)) === 1) Promise.resolve().then(() => Promise.resolve().then(runTicks));
    },
    /** Keeps the process alive until work outside the loop has settled. @template T @param {Promise<T>} work */
    hold(work) {
      held++;
      activity++;
      return work.finally(() => (held--, wake()));
    },
    stop: () => void (stopped = true),
  };
})();
