"use strict";
/* exported Components */

/**
 * Where in the app's code React made an element. Many of its errors are thrown from its own
 * code alone, so their stacks name no file of the app. Its development build, from 19 on, keeps that place.
 */
const Components = (() => {
  /** @type {{getCurrentFiber?: () => any}[]} */
  const renderers = [];

  /** Innermost first. @param {any} fiber */
  function stackOf(fiber) {
    const frames = [];
    for (let at = fiber; at; at = at.return) {
      frames.push(/^.*linked:.*$/m.exec(at._debugStack?.stack ?? "")?.[0] ?? "");
    }
    return frames.filter(Boolean).slice(0, 8).join("\n");
  }

  return {
    start() {
      const hook = { supportsFiber: true, inject: (/** @type {object} */ renderer) => renderers.push(renderer) };
      Object.assign(window, { __REACT_DEVTOOLS_GLOBAL_HOOK__: hook });
    },
    /** The stack of what is being rendered, or reported, at this moment. */
    current: () => renderers.map((renderer) => stackOf(renderer.getCurrentFiber?.())).join(""),
    /** @param {Element} element */
    of: (element) => stackOf(Object.entries(element).find(([key]) => key.startsWith("__reactFiber$"))?.[1]),
  };
})();
