"use strict";

/** How the user has arranged the page. Where a browser denies localStorage, that lasts until the tab is reloaded. */
App.Remembered = {
  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(`bc:view:${name}`) ?? "";
    } catch {
      return "";
    }
  },

  /** @param {string} name @param {string} value "" forgets it */
  set(name, value) {
    try {
      if (value) localStorage.setItem(`bc:view:${name}`, value);
      else localStorage.removeItem(`bc:view:${name}`);
    } catch {
      // It is only a convenience.
    }
  },
};
