"use strict";
/* exported Point */

/** The user points at an element, with a pointer or with Tab and Enter. The page hears nothing of it. */
const Point = (() => {
  const PRESSES = "pointerdown pointerup mousedown mouseup touchstart touchend click dblclick".split(" ");
  /** The events that follow a pointer's release come within this time. */
  const TRAILING_MS = 400;
  /** @type {((element?: Element) => void) | undefined} */
  let choose;
  let deafUntil = 0;
  const marker = document.createElement("div");
  marker.popover = "manual";
  marker.style.cssText = `all: initial; position: fixed; box-sizing: border-box; pointer-events: none;
    border: 2px solid #2e2000; outline: 2px solid #ffd53d; background: #ffd53d40`;

  /** A part of an icon stands for the icon's control, or the icon. @param {Event} event */
  function targetOf(event) {
    const [first] = event.composedPath();
    const icon = first instanceof Element && first.closest("svg");
    return icon ? (icon.closest("a, button") ?? icon) : first instanceof Element ? first : undefined;
  }

  /** @param {Event} event */
  function mark(event) {
    const box = choose && targetOf(event)?.getBoundingClientRect();
    if (!box) return;
    if (!marker.isConnected) document.documentElement.appendChild(marker).showPopover();
    for (const side of /** @type {const} */ (["top", "left", "width", "height"])) marker.style[side] = `${box[side]}px`;
  }

  /** @param {Event} event */
  function press(event) {
    if (event.type === "pointerdown") deafUntil = 0;
    if (!event.isTrusted || !(choose || performance.now() < deafUntil)) return;
    event.stopImmediatePropagation();
    if (event.type !== "touchstart") event.preventDefault(); // A finger may still scroll.
    if (event.type !== "pointerup" || !choose) return;
    deafUntil = performance.now() + TRAILING_MS;
    choose(targetOf(event));
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (!choose || !event.isTrusted || !["Enter", "Escape"].includes(event.key)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    choose(event.key === "Enter" ? targetOf(event) : undefined);
  }

  /** @param {boolean} cancel @returns {Promise<{name?: string, stack?: string}>} */
  async function wait(cancel) {
    choose?.();
    if (cancel) return {};
    /** @type {Element | undefined} */
    const element = await new Promise((resolve) => {
      choose = (chosen) => ((choose = undefined), marker.remove(), resolve(chosen));
    });
    return element ? { name: Find.name(element), stack: Components.of(element) } : {};
  }

  /** These listeners must come before the page's own. */
  function start() {
    for (const type of PRESSES) addEventListener(type, press, { capture: true, passive: type === "touchstart" });
    for (const type of ["pointermove", "focusin"]) addEventListener(type, mark, true);
    addEventListener("keydown", key, true);
  }

  return { start, wait };
})();
