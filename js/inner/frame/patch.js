"use strict";
/* exported Patch */

/** Wraps the browser's own getters, setters and methods. */
const Patch = {
  /**
   * @param {object} owner @param {string} name @param {(value: any, self: any) => unknown} change
   * @returns {(self: object) => any} the getter as it was
   */
  getter(owner, name, change) {
    const real = /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(owner, name)?.get);
    Object.defineProperty(owner, name, {
      get() {
        return change(real.call(this), this);
      },
    });
    return (self) => real.call(self);
  },

  /** @param {object} owner @param {string} name @param {(self: any, value: any) => void} set */
  setter(owner, name, set) {
    Object.defineProperty(owner, name, {
      set(value) {
        set(this, value);
      },
    });
  },

  /** @param {any} owner @param {string} name @param {(self: any, args: any[], real: Function) => unknown} call */
  method(owner, name, call) {
    owner[name] = new Proxy(owner[name], { apply: (real, self, args) => call(self, args, real.bind(self)) });
  },
};
