"use strict";
/* exported makeFakeTimers */

/** The members of `vi` and `jest` that concern time. @param {string} runner @returns {Promise<Api>} */
async function makeFakeTimers(runner) {
  const library = (await Borrowed.load("@sinonjs/fake-timers")).default.withGlobal(globalThis);
  /** @type {any} */
  let clock;
  let onlyDate = false;
  const useRealTimers = () => void (clock?.uninstall(), (clock = undefined), (onlyDate = false));
  const faked = () => {
    if (clock && !onlyDate) return clock;
    throw new Error(`Timers are not mocked. Try calling "${runner === "jest" ? "jest" : "vi"}.useFakeTimers()" first.`);
  };
  /** @type {Api} */
  const api = {
    useRealTimers,
    useFakeTimers({ doNotFake = [], advanceTimers, timerLimit = 10_000, ...options } = {}) {
      const now = Date.now();
      const real = [...doNotFake, "nextTick", "queueMicrotask"];
      const toFake = Object.keys(library.timers).filter((name) => !real.includes(name));
      useRealTimers();
      const advancing = { shouldAdvanceTime: Boolean(advanceTimers), shouldClearNativeTimers: true };
      clock = library.install({ now, toFake, loopLimit: timerLimit, ...advancing, ...options });
    },
    setSystemTime(time) {
      if (clock) return void clock.setSystemTime(new Date(time).getTime());
      [clock, onlyDate] = [library.install({ now: new Date(time), toFake: ["Date"] }), true];
    },
    isFakeTimers: () => Boolean(clock) && !onlyDate,
    getRealSystemTime: Loop.wallTime,
    getMockedSystemTime: () => (clock ? new Date(clock.now) : null),
    getTimerCount: () => faked().countTimers(),
    clearAllTimers: () => void (clock && (clock.timers = {})),
    now: () => Date.now(),
  };
  const steps = { advanceTimersByTime: "tick", runAllTimers: "runAll", runOnlyPendingTimers: "runToLast" };
  for (const [name, method] of Object.entries(steps)) {
    // Jest only warns, and suites call these in afterEach whether or not the timers are fake.
    const idle = () =>
      runner === "jest" && !clock && (console.warn(`${name} was called, but the timers are not fake.`), true);
    api[name] = (...args) => void (idle() || faked()[method](...args));
    api[`${name}Async`] = async (...args) => void (idle() || (await faked()[`${method}Async`](...args)));
  }
  api.advanceTimersToNextTimer = (count = 1) => {
    while (count-- > 0) (faked().next(), clock.tick(0));
  };
  api.advanceTimersToNextTimerAsync = async (count = 1) => {
    while (count-- > 0) (await faked().nextAsync(), clock.tick(0));
  };
  api.advanceTimersToNextFrame = () => void faked().runToFrame();
  return api;
}
