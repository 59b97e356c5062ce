"use strict";

/** One tab at a time owns the store, by a Web Lock. */
App.Ownership = (() => {
  const NAME = "bc:store";
  /** A tab that is being reloaded or closed lets go of its lock a moment after the next one starts. */
  const WAIT_MS = 1000;
  /** The owner also holds this lock, which it gives up only when its listeners have heard of a take-over. */
  const HANDOVER = "bc:handover";
  /** @type {(() => void)[]} */
  const listeners = [];
  /** @type {PromiseWithResolvers<void>} */
  const lost = Promise.withResolvers();
  let held = false;

  function lose() {
    if (!held) return;
    held = false;
    for (const listener of listeners) listener();
    lost.resolve();
  }

  /** Resolves once the lock is granted or refused; it is then kept for the life of the tab. @param {LockOptions} options */
  function request(options) {
    return new Promise((/** @type {(granted: boolean) => void} */ resolve) => {
      // An insecure origin has no locks. There the newest tab wins, by the mark that js/storage/database.js leaves.
      if (!navigator.locks) return resolve((held = true));
      const keep = (/** @type {Lock | null} */ lock) => {
        resolve((held = lock !== null));
        if (held) navigator.locks.request(HANDOVER, () => lost.promise);
        return held ? new Promise(() => {}) : undefined;
      };
      navigator.locks.request(NAME, options, keep).catch((error) => {
        if (error.name === "SecurityError") return resolve((held = true));
        resolve(false);
        lose();
      });
    });
  }

  return {
    /** Takes the store if no other tab has it. */
    acquire: async () => (await request({ ifAvailable: true })) || request({ signal: AbortSignal.timeout(WAIT_MS) }),
    /** Takes the store from the tab that has it, and waits for that tab's outbox, unless it is frozen. */
    async takeOver() {
      const handedOver = navigator.locks?.request(HANDOVER, { signal: AbortSignal.timeout(WAIT_MS) }, () => {});
      await Promise.all([request({ steal: true }), handedOver?.catch(() => {})]);
    },
    /** @param {() => void} listener called when another tab has taken the store */
    onLost: (listener) => void listeners.push(listener),
    /** Gives the store up, on finding that another tab has opened it. */
    lose,
    /** Throws unless this tab may write. */
    check() {
      if (!held) throw new Error("another tab has taken over");
    },
    get held() {
      return held;
    },
  };
})();
