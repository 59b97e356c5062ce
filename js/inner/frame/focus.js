"use strict";
/* exported Focus */

/**
 * Keeps the agent's focus from one action to the next. Between actions the real focus goes back to
 * the user's prompt; the page is not told, or its menus would close and its game would pause.
 */
const Focus = (() => {
  const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
  /** @type {HTMLElement | null} */
  let kept = null;
  let betweenActions = false;

  /** @returns {HTMLElement} */
  function current() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return /** @type {HTMLElement} */ (element ?? document.documentElement);
  }

  /** Moves the focus as a click on this element does. @param {Element} element */
  function move(element) {
    const target = element.closest(FOCUSABLE);
    if (target instanceof HTMLElement || target instanceof SVGElement) target.focus({ preventScroll: true });
    else current().blur();
  }

  /** Moves the focus as Tab does. @param {number} step */
  function tab(step) {
    const stops = Find.all(FOCUSABLE).filter(
      (stop) => Find.visible(stop) && !stop.matches(":disabled, [tabindex='-1']"),
    );
    const from = stops.indexOf(current());
    const next = stops.at((Math.max(from, Math.min(0, -step)) + step) % stops.length);
    if (next instanceof HTMLElement) next.focus();
  }

  /** @template T @param {() => Promise<T>} action */
  async function during(action) {
    if (kept?.isConnected && current() === document.body) kept.focus({ preventScroll: true });
    betweenActions = false;
    try {
      return await action();
    } finally {
      kept = current();
      betweenActions = true;
    }
  }

  function start() {
    /** @param {FocusEvent} event */
    const suppress = (event) => betweenActions && !event.relatedTarget && event.stopImmediatePropagation();
    addEventListener("blur", suppress, true);
    addEventListener("focusout", suppress, true);
    addEventListener("focusin", () => betweenActions && (kept = current()), true);
    addEventListener("pointerdown", (event) => event.isTrusted && ((betweenActions = false), (kept = null)), true);
  }

  return { start, current, move, tab, during };
})();
