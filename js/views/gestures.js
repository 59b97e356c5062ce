"use strict";

// One gesture acts once. The second click of a double click, and the repeats of a held key, would land on whatever
// has taken the first one's place: the next question, the next file. They are stopped here, for every control.
(() => {
  const CONTROLS = "button, [role=treeitem], [role=option]";
  /** Not every browser counts taps, so a second one this soon and this near is taken for a double tap. */
  const [DOUBLE_TAP_MS, DOUBLE_TAP_PX] = [350, 24];
  /** @type {MouseEvent | undefined} */
  let lastClick;
  let touched = false;
  /** Whether the gesture began on a control. */
  let onControl = false;

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {Event} event @param {string} selector */
  const within = ({ target }, selector) => target instanceof Element && target.closest(selector) !== null;

  /** @param {MouseEvent} event */
  function isRepeatedClick({ detail, timeStamp, clientX, clientY }) {
    if (detail > 1) return true;
    if (!touched || !lastClick || timeStamp - lastClick.timeStamp > DOUBLE_TAP_MS) return false;
    return Math.hypot(clientX - lastClick.clientX, clientY - lastClick.clientY) < DOUBLE_TAP_PX;
  }

  /** Whether a held key would act again, and not type. @param {KeyboardEvent} event */
  function isRepeatedKey(event) {
    const { repeat, key, shiftKey } = event;
    if (!repeat) return false;
    if (key === "Escape" || (key === "Enter" && !shiftKey)) return true;
    return ["Enter", " ", "Delete"].includes(key) && !within(event, "input, textarea, #transcript, .scrolling");
  }

  addEventListener("pointerdown", ({ pointerType }) => (touched = pointerType === "touch"), true);

  // The second press would take the focus, or select text, where the control has just been.
  addEventListener(
    "mousedown",
    (event) => {
      if (event.detail <= 1) onControl = within(event, CONTROLS);
      else if (onControl) event.preventDefault();
    },
    true,
  );

  addEventListener(
    "click",
    (event) => {
      if (event.detail === 0 || within(event, ".cm-editor")) return; // by a key or a script; or its search's "next"
      if (within(event, CONTROLS) && isRepeatedClick(event)) swallow(event);
      lastClick = event;
    },
    true,
  );

  addEventListener(
    "keydown",
    (event) => {
      if (within(event, ".cm-editor")) return;
      // These keys are the input method's. Safari ends the composition first, and then only the code tells.
      if (event.isComposing) event.stopImmediatePropagation();
      else if (event.keyCode === 229 && ["Enter", "Escape"].includes(event.key)) swallow(event);
      else if (isRepeatedKey(event)) swallow(event);
    },
    true,
  );
})();
