"use strict";

/** The arrow keys in the prompt walk through earlier lines, as in a shell. What was typed on the way is kept. */
App.Recall = (() => {
  const { Bridge, Dom } = App;

  const field = Dom.typed("prompt", HTMLTextAreaElement);
  /** @type {string[]} */
  let history = [];
  /** @type {{lines: string[], original: string[], at: number} | null} A copy of the history with the draft at its end. */
  let walk = null;

  /** Inside text of the user's own, the arrows move the caret until it can go no further. @param {number} step */
  function atEdge(step) {
    const { value, selectionStart, selectionEnd } = field;
    if (selectionStart !== selectionEnd) return false;
    if (walk?.lines[walk.at] === value && selectionEnd === value.length) return true;
    const oneRow = field.scrollHeight < 2 * parseFloat(getComputedStyle(field).lineHeight) && !value.includes("\n");
    return oneRow || selectionStart === (step < 0 ? 0 : value.length);
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key was used */
  function press({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (!step || shiftKey || altKey || ctrlKey || metaKey || !atEdge(step)) return false;
    const next = walk ?? { lines: [...history, ""], original: history, at: history.length };
    if (next.lines[next.at + step] === undefined) return false;
    next.lines[next.at] = field.value;
    next.at += step;
    field.value = next.lines[next.at];
    walk = next;
    return true;
  }

  /** All that the user has typed: the recalled lines that they changed, and the draft. */
  function typed() {
    if (!walk) return field.value;
    const { lines, original, at } = walk;
    return lines
      .with(at, field.value)
      .filter((line, i) => line && line !== original[i])
      .join("\n");
  }

  /** Ends the walk, and gives what was typed. */
  function end() {
    const text = typed();
    walk = null;
    return text;
  }

  Bridge.on("history", ({ lines }) => (history = lines ?? []));

  return { press, typed, end };
})();
