"use strict";
/* exported Pointer */

/** @typedef {{selector?: string, x?: number, y?: number, dx?: number, dy?: number, hold_ms?: number, repeat?: number}} Aim */
/** @typedef {{x: number, y: number, element: Element}} Spot */

/** The mouse, in the events and the order that a real one gives. */
const Pointer = (() => {
  const DRAG_STEPS = 10;
  const HOVERED = "data-buttercup-hover";
  /** @type {Spot | null} */
  let last = null;
  /** @type {Element | null} */
  let captor = null;

  /** @param {number} x @param {number} y @returns {Spot} */
  const spotAt = (x, y) => ({ x, y, element: Find.at(x, y) ?? document.documentElement });

  /** Finds what a real pointer would hit, and says so. @param {Aim} aim @returns {Spot & {told: string}} */
  function locate({ selector, x, y }) {
    if (!selector) {
      if (x === undefined || y === undefined) throw new Error("Give a selector, or both x and y.");
      if (!Find.at(x, y)) throw new Error(`${x},${y} is outside the view, which is ${innerWidth}×${innerHeight}.`);
      const spot = spotAt(x, y);
      return { ...spot, told: `${Find.name(spot.element)} at ${x},${y}` };
    }
    const { element, remark } = Find.one(selector);
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const aimAt = () => {
      const box = element.getClientRects()[0];
      const middleX = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
      const middleY = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
      return spotAt(x === undefined ? middleX : box.left + x, y === undefined ? middleY : box.top + y);
    };
    const reaches = (/** @type {Spot} */ { element: hit }) =>
      element.contains(hit) || hit.closest("label")?.control === element || element.shadowRoot?.contains(hit);
    // A sticky header may lie over what was only just scrolled into view.
    if (!reaches(aimAt())) element.scrollIntoView({ block: "center", behavior: "instant" });
    const spot = aimAt();
    const name = Find.name(element);
    return { ...spot, told: reaches(spot) ? name + remark : `${Find.name(spot.element)}, which lies over ${name}` };
  }

  /** @param {string} type @param {Spot} spot @param {PointerEventInit & WheelEventInit & DragEventInit} [more] */
  function fire(type, { x, y, element }, more = {}) {
    const local = /enter$|leave$/.test(type) && !type.startsWith("drag");
    const init = {
      ...{ bubbles: !local, cancelable: !local, composed: true, view: window },
      ...{ clientX: x, clientY: y, screenX: x, screenY: y, pointerId: 1, pointerType: "mouse", isPrimary: true },
      ...more,
    };
    const Kind =
      type === "wheel" ? WheelEvent : /^dr/.test(type) ? DragEvent : /^mouse/.test(type) ? MouseEvent : PointerEvent;
    return element.dispatchEvent(new Kind(type, init));
  }

  /** @param {string} phase @param {Spot} spot @param {PointerEventInit} [more] */
  function fireBoth(phase, spot, more) {
    const target = captor ? { ...spot, element: captor } : spot;
    fire(`pointer${phase}`, target, more);
    return fire(`mouse${phase}`, target, more);
  }

  /** @param {Element | null | undefined} element @returns {Element[]} */
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

  /** @param {Spot} spot */
  function moveTo(spot, buttons = 0) {
    const from = last;
    last = spot;
    if (from?.element !== spot.element && !captor) {
      const [before, after] = [lineage(from?.element), lineage(spot.element)];
      if (from) fireBoth("out", from, { relatedTarget: spot.element });
      for (const element of before.filter((old) => !after.includes(old))) {
        element.removeAttribute(HOVERED);
        fireBoth("leave", { ...spot, element });
      }
      fireBoth("over", spot, { relatedTarget: from?.element });
      for (const element of after.filter((now) => !before.includes(now)).reverse())
        fireBoth("enter", { ...spot, element });
    }
    fireBoth("move", spot, {
      buttons,
      movementX: spot.x - (from?.x ?? spot.x),
      movementY: spot.y - (from?.y ?? spot.y),
    });
  }

  /** @param {Spot} spot @param {number} button @param {number} detail */
  function press(spot, button, detail) {
    if (fireBoth("down", spot, { button, buttons: button === 2 ? 2 : 1, detail, pressure: 0.5 }))
      Focus.move(spot.element);
    slide(spot.element, spot.x);
  }

  /** @param {Spot} spot @param {number} button @param {number} detail */
  function release(spot, button, detail) {
    fireBoth("up", spot, { button, detail });
    captor = null;
  }

  /** A slider follows only a real pointer. @param {Element} element @param {number} x */
  function slide(element, x) {
    if (!(element instanceof HTMLInputElement) || element.type !== "range") return;
    const { left, width } = element.getBoundingClientRect();
    const [min, max] = [Number(element.min || 0), Number(element.max || 100)];
    Editing.setValue(element, String(min + ((x - left) / width) * (max - min)));
  }

  /** @param {Aim} aim @param {"Clicked" | "Double-clicked" | "Right-clicked"} verb */
  async function click(aim, verb) {
    const spot = locate(aim);
    if (spot.element.closest("button, input, select, textarea")?.matches(":disabled")) {
      throw new Error(`${spot.told} is disabled, so the click did nothing.`);
    }
    const button = verb === "Right-clicked" ? 2 : 0;
    const times = verb === "Double-clicked" ? 2 : (aim.repeat ?? 1);
    moveTo(spot);
    for (let count = 1; count <= times; count++) {
      const now = spotAt(spot.x, spot.y);
      press(now, button, count);
      // A game reads the button once a frame.
      await Promise.all([Pace.sleep(aim.hold_ms ?? 0), Pace.frames()]);
      const after = spotAt(spot.x, spot.y);
      release(after, button, count);
      fire(button === 2 ? "contextmenu" : "click", now.element.isConnected ? now : after, { button, detail: count });
      if (count < times) await Pace.frames();
    }
    if (verb === "Double-clicked") fire("dblclick", spotAt(spot.x, spot.y), { detail: 2 });
    const toggled = spot.element.matches("[type=checkbox], [type=radio], [type=range]")
      ? Outline.state(spot.element)
      : "";
    return `${verb} ${spot.told}${aim.repeat ? ` ${times} times` : ""}${toggled.replace(", ", ", now ")}.`;
  }

  /** @param {Aim} aim */
  async function hover(aim) {
    const spot = locate(aim);
    moveTo(spot);
    PseudoClasses.simulate({ hover: HOVERED });
    for (const element of lineage(spot.element)) element.setAttribute(HOVERED, "");
    return `Hovering over ${spot.told}.`;
  }

  /** @param {Aim} aim */
  async function drag(aim) {
    const { dx = 0, dy = 0 } = aim;
    if (dx === 0 && dy === 0) throw new Error("drag needs dx or dy: how far to move.");
    const from = locate(aim);
    moveTo(from);
    press(from, 0, 1);
    const source = from.element.closest("[draggable=true]");
    const transfer = { dataTransfer: new DataTransfer() };
    const carried = source && fire("dragstart", { ...from, element: source }, transfer);
    /** @type {Spot} */
    let at = from;
    let accepted = false;
    for (let step = 1; step <= DRAG_STEPS; step++) {
      await Pace.frames();
      const before = at.element;
      at = spotAt(from.x + (dx * step) / DRAG_STEPS, from.y + (dy * step) / DRAG_STEPS);
      if (carried && at.element !== before) {
        fire("dragenter", at, transfer);
        fire("dragleave", { ...at, element: before }, transfer);
      }
      if (carried) accepted = !fire("dragover", at, transfer);
      else moveTo(at, 1);
      slide(from.element, at.x);
    }
    const end = `${Math.round(at.x)},${Math.round(at.y)}, over ${Find.name(at.element)}`;
    if (accepted) fire("drop", at, transfer);
    if (carried) fire("dragend", { ...at, element: source }, transfer);
    else release(at, 0, 1);
    return `Dragged ${from.told} to ${end}${carried && !accepted ? ", which takes no drop" : ""}.`;
  }

  /** @param {Aim} aim */
  async function scroll(aim) {
    const aimed = aim.selector || aim.x !== undefined;
    const spot = locate(aimed ? aim : { x: innerWidth >> 1, y: innerHeight >> 1 });
    if (aim.selector && !aim.dx && !aim.dy) return `Scrolled to ${spot.told}.`;
    const { dx = 0, dy = dx ? 0 : Math.round(innerHeight * 0.8) } = aim;
    if (!fire("wheel", spot, { deltaX: dx, deltaY: dy })) return `${spot.told} took the wheel event itself.`;
    const page = document.documentElement;
    const scrolls = (/** @type {Element} */ box) => /auto|scroll/.test(getComputedStyle(box).overflow) || box === page;
    for (const box of lineage(spot.element).filter(scrolls)) {
      const [left, top] = [box.scrollLeft, box.scrollTop];
      box.scrollBy({ left: dx, top: dy, behavior: "instant" });
      if (box.scrollLeft === left && box.scrollTop === top) continue;
      const position = `${Math.round(box.scrollLeft)},${Math.round(box.scrollTop)}`;
      return `Scrolled ${box === page ? "the page" : Find.name(box)} to ${position} of ${box.scrollWidth}×${box.scrollHeight}.`;
    }
    return "Nothing scrolled: there is no more in that direction.";
  }

  /** The browser knows nothing of this pointer, so capturing it is done here. */
  function start() {
    Patch.method(Element.prototype, "setPointerCapture", (element, args, real) => {
      if (window.event?.isTrusted) real(...args);
      else captor = element;
    });
  }

  return { start, click, hover, drag, scroll };
})();
