"use strict";
/* exported Focus */

/**
 * The page's focus. A real focus() in a frame takes the keyboard from the user's prompt, so until the user has
 * given the frame the keyboard, the focus is simulated: the page sees the same events and activeElement.
 */
const Focus = (() => {
  const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
  const [FOCUSED, FOCUS_WITHIN] = ["data-buttercup-focus", "data-buttercup-focus-within"];
  /** How long after a real press the frame may have been given the keyboard by it. */
  const PRESS_MS = 1000;
  /** The longest time from an element's blur to the window's when the keyboard leaves the frame. */
  const LEAVING_MS = 250;
  const hasKeyboard = document.hasFocus.bind(document);
  /** @type {HTMLElement | null} The element with the simulated focus. */
  let simulated = null;
  let agentActed = false;
  let blurringByScript = false;
  let pressedAt = -Infinity;

  /** @returns {HTMLElement} */
  function current() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return /** @type {HTMLElement} */ (element ?? document.documentElement);
  }

  /** @param {Element} element */
  function takesFocus(element) {
    if (!element.matches(`${FOCUSABLE}, dialog`) || element.matches(":disabled, [inert], [inert] *")) return false;
    return element.checkVisibility({ visibilityProperty: true });
  }

  /** An element and all that it lies in, across shadow roots. @param {Element | null} element @returns {Element[]} */
  function ancestry(element) {
    const parent = element?.parentNode;
    return element ? [element, ...ancestry(parent instanceof ShadowRoot ? parent.host : element.parentElement)] : [];
  }

  /** @param {HTMLElement | null} element */
  function mark(element) {
    simulated?.removeAttribute(FOCUSED);
    for (const outer of ancestry(simulated)) outer.removeAttribute(FOCUS_WITHIN);
    simulated = element;
    if (!element) return;
    PseudoClasses.simulate({ focus: FOCUSED, "focus-within": FOCUS_WITHIN });
    element.setAttribute(FOCUSED, "");
    for (const outer of ancestry(element)) outer.setAttribute(FOCUS_WITHIN, "");
  }

  /** @param {HTMLElement} element @param {"focus" | "blur"} type @param {HTMLElement | null} relatedTarget */
  function announce(element, type, relatedTarget) {
    const init = { relatedTarget, composed: true, view: window };
    element.dispatchEvent(new FocusEvent(type, init));
    element.dispatchEvent(new FocusEvent(type === "focus" ? "focusin" : "focusout", { ...init, bubbles: true }));
  }

  /** @param {HTMLElement | null} next */
  function simulate(next) {
    const last = simulated?.isConnected ? simulated : null;
    if (next === last) return;
    mark(null);
    if (last) Editing.commit(last);
    if (last) announce(last, "blur", next);
    if (!next || simulated) return; // A listener has sent the focus elsewhere.
    mark(next);
    if (next.isContentEditable && !next.contains(getSelection()?.anchorNode ?? null)) getSelection()?.collapse(next);
    announce(next, "focus", last);
  }

  /** Moves the focus as a click on this element does. @param {Element} element */
  function move(element) {
    const target = element.closest(FOCUSABLE);
    if (target instanceof HTMLElement || target instanceof SVGElement) target.focus({ preventScroll: true });
    else current().blur();
  }

  /** Moves the focus as Tab does. @param {number} step */
  function tab(step) {
    const stops = Find.all(FOCUSABLE, Find.all("dialog:modal").at(-1)).filter(
      (stop) => Find.visible(stop) && !stop.matches(":disabled, [tabindex='-1']"),
    );
    const from = stops.indexOf(current());
    const next = stops.at((Math.max(from, Math.min(0, -step)) + step) % stops.length);
    if (next instanceof HTMLElement) next.focus();
  }

  /** Focuses the first element that matches the first selector that any matches. @param {ParentNode} root @param {string[]} selectors */
  function focusFirst(root, ...selectors) {
    const first = selectors.flatMap((selector) => [...root.querySelectorAll(selector)]).find(takesFocus);
    if (first instanceof HTMLElement) first.focus();
  }

  function patchFocus() {
    for (const { prototype } of [HTMLElement, SVGElement]) {
      Patch.method(prototype, "focus", (element, args, real) => {
        if (hasKeyboard()) return real(...args);
        if (!takesFocus(element)) return;
        if (!args[0]?.preventScroll) element.scrollIntoView({ block: "nearest", inline: "nearest" });
        simulate(element);
      });
      Patch.method(prototype, "blur", (element, _, real) => {
        if (element === simulated) return simulate(null);
        blurringByScript = true;
        real();
        blurringByScript = false;
      });
    }
    for (const { prototype } of [Document, ShadowRoot]) {
      Patch.getter(prototype, "activeElement", (real, root) => {
        if (!simulated?.isConnected) return real;
        return ancestry(simulated).find((element) => element.getRootNode() === root) ?? real;
      });
    }
    Patch.method(Document.prototype, "hasFocus", (_, __, real) => agentActed || real());
    window.focus = () => {};
  }

  /** The browser moves the focus by itself in these, without calling focus(). */
  function patchImplicitFocus() {
    for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
      Patch.method(prototype, "select", (field, _, real) => {
        if (hasKeyboard()) return real();
        field.focus();
        Editing.selectAll(field);
      });
    }
    for (const name of ["show", "showModal"]) {
      Patch.method(HTMLDialogElement.prototype, name, (dialog, _, real) => {
        if (hasKeyboard() || dialog.open || dialog.inert) return real();
        const opener = simulated;
        dialog.inert = true;
        try {
          real();
        } finally {
          dialog.inert = false;
        }
        focusFirst(dialog, "[autofocus]", FOCUSABLE);
        dialog.addEventListener("close", () => dialog.contains(simulated) && simulate(opener), { once: true });
      });
    }
    addEventListener("invalid", (event) => hasKeyboard() || event.preventDefault(), true);
    addEventListener("click", (event) => {
      const target = event.composedPath()[0];
      if (event.isTrusted || event.defaultPrevented || !(target instanceof Element)) return;
      const label = target.closest(`label, ${FOCUSABLE}`);
      if (!(label instanceof HTMLLabelElement) || !label.control) return;
      event.preventDefault();
      label.control.focus();
      label.control.click();
    });
    // A browser ignores autofocus in a frame of another origin.
    addEventListener("load", () => current() === document.body && focusFirst(document, "[autofocus]"));
  }

  /** Keeps the simulated focus and the real one in step as the keyboard comes and goes. */
  function followKeyboard() {
    /** @param {string} type @param {(event: any) => unknown} listener */
    const onReal = (type, listener) => addEventListener(type, (event) => event.isTrusted && listener(event), true);
    onReal("pointerdown", () => ((pressedAt = performance.now()), (agentActed = false)));
    onReal("keydown", () => (agentActed = false));
    onReal("focus", ({ target }) => {
      const last = simulated;
      mark(null);
      if (target === window) last?.focus({ preventScroll: true });
    });
    // When the keyboard leaves, the browser first blurs the element and then the window. A page that the
    // agent works in is told of neither, or its menus would close and its game would pause.
    let blurred = { element: /** @type {HTMLElement | null} */ (null), at: -Infinity };
    for (const type of ["blur", "focusout"]) {
      onReal(type, (event) => {
        if (event.relatedTarget || blurringByScript) return;
        if (agentActed) event.stopImmediatePropagation();
        if (event.target !== window) blurred = { element: event.composedPath()[0], at: performance.now() };
        else if (performance.now() - blurred.at < LEAVING_MS) mark(blurred.element);
      });
    }
  }

  return {
    start: () => [patchFocus, patchImplicitFocus, followKeyboard].forEach((step) => step()),
    /** Notes that the agent, and not the user, is the one at work in the page. */
    agentActs: () => void (agentActed = true),
    justPressed: () => performance.now() - pressedAt < PRESS_MS,
    ...{ current, move, tab },
  };
})();
