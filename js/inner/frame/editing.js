"use strict";
/* exported Editing */

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */
/** @typedef {{text: string, start: number, end: number}} Typed A field's text and selection. */

/** What keys do to text. The browser's own commands reach into a field only while it has the real focus: see Focus. */
const Editing = (() => {
  const COMMANDS = {
    insertText: "insertText",
    insertLineBreak: "insertLineBreak",
    deleteContentBackward: "delete",
    deleteContentForward: "forwardDelete",
  };
  const TOO_SHORT = "Please lengthen this text.";
  /** @type {WeakMap<TextField, Typed & {value: string}>} A number or e-mail field tells no selection, and hides text such as "1.". */
  const drafts = new WeakMap();
  /** @type {WeakMap<Element, string>} The value that each edited field had at its last change event. */
  const committed = new WeakMap();

  /** @param {Element} element @returns {element is TextField} */
  const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

  /** @param {TextField} field @returns {Typed} */
  function read(field) {
    const { value, selectionStart, selectionEnd } = field;
    const draft = drafts.get(field);
    if (selectionStart === null && draft?.value === value) return draft;
    return { text: value, start: selectionStart ?? value.length, end: selectionEnd ?? value.length };
  }

  /** @param {TextField} field @param {string} text @param {number} start @param {number} end */
  function select(field, text, start, end = start) {
    if (field.selectionStart === null) drafts.set(field, { text, start, end, value: field.value });
    else field.setSelectionRange(start, end);
  }

  /** Goes round the setter that React puts on the element, so that React sees a change. @param {HTMLElement} field @param {string} value */
  const assign = (field, value) => Reflect.set(Object.getPrototypeOf(field), "value", value, field);

  /** The offset one character on, or back. @param {string} text @param {number} at @param {boolean} forward */
  function beside(text, at, forward) {
    const character = new Intl.Segmenter().segment(text).containing(forward ? at : at - 1);
    return character ? character.index + (forward ? character.segment.length : 0) : at;
  }

  /** Reports whether it changed the field. @param {TextField} field @param {string} inputType @param {string} inserted */
  function editField(field, inputType, inserted) {
    const typed = read(field);
    let { start, end } = typed;
    if (start === end && inputType === "deleteContentBackward") start = beside(typed.text, start, false);
    if (start === end && inputType === "deleteContentForward") end = beside(typed.text, end, true);
    const text = typed.text.slice(0, start) + inserted + typed.text.slice(end);
    const numeric = field.type === "number";
    const fits = numeric ? /^[\d.eE+-]*$/.test(inserted) : field.maxLength < 0 || text.length <= field.maxLength;
    if (inserted ? !fits : start === end) return false;
    if (!committed.has(field)) committed.set(field, field.value);
    assign(field, numeric ? text.replace(/\.$/, "") : text);
    select(field, text, start + inserted.length);
    // A browser checks minlength only against what a user has typed.
    if (!numeric && text && text.length < field.minLength) field.setCustomValidity(TOO_SHORT);
    else if (field.validationMessage === TOO_SHORT) field.setCustomValidity("");
    field.addEventListener("input", forgetTooShort);
    return true;
  }

  /** @param {Event} event */
  function forgetTooShort({ isTrusted, target }) {
    const field = /** @type {TextField} */ (target);
    if (isTrusted && field.validationMessage === TOO_SHORT) field.setCustomValidity("");
  }

  /** @param {HTMLElement} target @param {keyof COMMANDS} inputType @param {string} [data] */
  function edit(target, inputType, data) {
    const init = { inputType, data, bubbles: true, composed: true };
    if (!target.dispatchEvent(new InputEvent("beforeinput", { ...init, cancelable: true }))) return;
    if (!isField(target)) document.execCommand(COMMANDS[inputType], false, data);
    else if (editField(target, inputType, data ?? (inputType === "insertLineBreak" ? "\n" : ""))) {
      target.dispatchEvent(new InputEvent("input", init));
    }
  }

  /** Fires change if the field was edited, as leaving it or Enter does. @param {Element} field */
  function commit(field) {
    const before = committed.get(field);
    committed.delete(field);
    if (before !== undefined && isField(field) && before !== field.value) {
      field.dispatchEvent(new Event("change", { bubbles: true }));
    }
  }

  /** @param {HTMLElement} target */
  function selectAll(target) {
    if (isField(target)) select(target, read(target).text, 0, read(target).text.length);
    else document.execCommand("selectAll");
  }

  /** @param {HTMLElement} target @param {boolean} forward @param {"character" | "documentboundary"} unit */
  function moveCaret(target, forward, unit) {
    if (!isField(target)) return getSelection()?.modify("move", forward ? "forward" : "backward", unit);
    const { text, start, end } = read(target);
    if (unit === "documentboundary") select(target, text, forward ? text.length : 0);
    else select(target, text, start === end ? beside(text, start, forward) : forward ? end : start);
  }

  /** Gives a control its value whole. @param {HTMLElement} field @param {string} value */
  function setValue(field, value) {
    assign(field, value);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  return { edit, commit, selectAll, moveCaret, setValue };
})();
