"use strict";

// Keys that work anywhere on the page. #shortcuts in index.html lists them for the user.
(() => {
  const { Dom, Panels, Prompt, Viewer } = App;

  const list = Dom.typed("shortcuts", HTMLDialogElement);

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function actionFor({ key, code, shiftKey }) {
    const digit = /^Digit([1-9])$/.exec(code)?.[1];
    if (key === "/") return () => list.showModal();
    if (key === ".") return Prompt.focus;
    if (key.toLowerCase() === "s" && !shiftKey && Viewer.path()) return Viewer.save;
    return digit && shiftKey ? () => Panels.focusAt(Number(digit) - 1) : undefined;
  }

  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
    const action = !document.querySelector("dialog[open]") && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  Dom.id("show-shortcuts").onclick = () => list.showModal();
})();
