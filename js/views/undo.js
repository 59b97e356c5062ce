"use strict";

// UNDO and REDO above the conversation. Each sends the step that it showed, so it never takes another.
(() => {
  const { Bridge, Current, Dom, Prompt, Toast, Transcript } = App;

  /** @param {"undo" | "redo"} name @param {string} verb @param {string} [what] @param {number} [step] */
  function draw(name, verb, what, step = 0) {
    const button = Dom.typed(name, HTMLButtonElement);
    if (!what && button === document.activeElement) Prompt.focus();
    button.disabled = !what;
    button.title = what ? `${verb} ${what}` : `Nothing to ${name}`;
    button.onclick = () => {
      Transcript.follow();
      Toast.report(name, { ...Current.where(), step });
    };
  }

  Bridge.on("workspaces", (event) => {
    if (!Current.is(event)) return;
    draw("undo", "Undo", event.undo, event.undoStep);
    draw("redo", "Redo", event.redo, event.redoStep);
  });
  Current.onChange(() => {
    draw("undo", "Undo");
    draw("redo", "Redo");
  });
})();
