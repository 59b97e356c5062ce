"use strict";
/* exported Keyboard */

/** @typedef {{key: string, code: string, keyCode: number}} Key */

/** The keyboard. A made-up key event has no effect of its own, so what a browser would do is done here. */
const Keyboard = (() => {
  const REPEAT_MS = 50;
  const TEXT_FIELD = `textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset],
    [type=file], [type=image])`;
  /** Fields that take their value whole. */
  const PICKER =
    "[type=range], [type=color], [type=date], [type=time], [type=month], [type=week], [type=datetime-local]";
  const MODIFIERS = { Shift: "shiftKey", Control: "ctrlKey", Alt: "altKey", Meta: "metaKey" };
  /** @type {Record<string, number>} */
  const NAMED = {
    ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, PageUp: 33, PageDown: 34 },
    ...{ End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46, Meta: 91 },
    ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`F${i + 1}`, 112 + i])),
  };
  /** @type {Record<string, string>} */
  const ALIASES = {
    ...{ space: " ", spacebar: " ", "\n": "Enter", return: "Enter", esc: "Escape", del: "Delete", ctrl: "Control" },
    ...{ cmd: "Meta", left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp", down: "ArrowDown" },
  };
  /** @type {Record<string, [string, number]>} */
  const SIGNS = {
    ...{ " ": ["Space", 32], ";": ["Semicolon", 186], "=": ["Equal", 187], "+": ["Equal", 187], ",": ["Comma", 188] },
    ...{ "-": ["Minus", 189], ".": ["Period", 190], "/": ["Slash", 191], "?": ["Slash", 191] },
  };

  /** @param {string} name a key's name, its code or a character @returns {Key} */
  function keyFor(name) {
    const key = ALIASES[name.toLowerCase()] ?? /^(?:Key|Digit)(.)$/.exec(name)?.[1].toLowerCase() ?? name;
    const named = Object.keys(NAMED).find((known) => known.toLowerCase() === key.toLowerCase());
    if (named) return { key: named, code: named in MODIFIERS ? `${named}Left` : named, keyCode: NAMED[named] };
    if ([...key].length !== 1) throw new Error(`No key is named ${name}. Use a character, or Enter, ArrowLeft, Space…`);
    const upper = key.toUpperCase();
    if (/[A-Z\d]/.test(upper))
      return { key, code: (upper > "9" ? "Key" : "Digit") + upper, keyCode: upper.charCodeAt(0) };
    const [code, keyCode] = SIGNS[key] ?? ["", 0];
    return { key, code, keyCode };
  }

  /** @param {Key} key */
  const printable = ({ key }) => !(key in NAMED);
  /** @param {HTMLElement} element */
  const editable = (element) =>
    element.isContentEditable || (element.matches(TEXT_FIELD) && element.matches(":read-write"));

  /** @param {string} type @param {Key} key @param {KeyboardEventInit} more */
  function fire(type, key, more) {
    const keyCode = type === "keypress" && printable(key) ? key.key.charCodeAt(0) : key.keyCode;
    const codes = { keyCode, which: keyCode, charCode: type === "keypress" ? keyCode : 0 };
    const init = { ...key, ...codes, ...more, bubbles: true, cancelable: true, composed: true, view: window };
    return Focus.current().dispatchEvent(new KeyboardEvent(type, init));
  }

  /** @param {HTMLElement} target */
  function enter(target) {
    if (target instanceof HTMLInputElement && !target.matches("[type=button], [type=submit], [type=reset]")) {
      Editing.commit(target);
      const button = [...(target.form?.elements ?? [])].find((control) => Reflect.get(control, "type") === "submit");
      if (button instanceof HTMLElement) button.click();
      else target.form?.requestSubmit();
    } else if (editable(target)) Editing.edit(target, "insertLineBreak");
    else if (target.matches("a[href], button, input, summary")) target.click();
  }

  /** @param {HTMLElement} target @param {string} arrow */
  function step(target, arrow) {
    const forward = arrow === "ArrowRight" || arrow === (target instanceof HTMLSelectElement ? "ArrowDown" : "ArrowUp");
    if (target instanceof HTMLSelectElement) {
      Editing.setValue(target, target.options[target.selectedIndex + (forward ? 1 : -1)]?.value ?? target.value);
    } else if (target instanceof HTMLInputElement && target.matches("[type=range], [type=number]")) {
      Editing.setValue(target, String(Number(target.value) + (Number(target.step) || 1) * (forward ? 1 : -1)));
    } else if (editable(target)) Editing.moveCaret(target, forward, "character");
  }

  /** @param {Key} key @param {KeyboardEventInit} held */
  function perform({ key }, held) {
    const target = Focus.current();
    if (held.ctrlKey || held.metaKey) return void (key.toLowerCase() === "a" && Editing.selectAll(target));
    if (key === "Enter") enter(target);
    else if (key === "Tab") Focus.tab(held.shiftKey ? -1 : 1);
    else if (key === "Escape") /** @type {HTMLDialogElement} */ (Find.all("dialog:modal").at(-1))?.requestClose();
    else if (key.startsWith("Arrow")) step(target, key);
    else if (!editable(target)) return void (key === " " && target.matches("button, input, summary") && target.click());
    else if (key === "Backspace") Editing.edit(target, "deleteContentBackward");
    else if (key === "Delete") Editing.edit(target, "deleteContentForward");
    else if (!(key in NAMED)) Editing.edit(target, "insertText", key);
  }

  /** @param {Key} key @param {KeyboardEventInit} held */
  function down(key, held) {
    const types = (printable(key) || key.key === "Enter") && !held.ctrlKey && !held.metaKey;
    if (fire("keydown", key, held) && (!types || fire("keypress", key, held))) perform(key, held);
  }

  /** @param {string} selector */
  function focus(selector) {
    const { element } = Find.one(selector);
    element.scrollIntoView({ block: "nearest", behavior: "instant" });
    if (element.matches(":disabled")) throw new Error(`${Find.name(element)} is disabled.`);
    Focus.move(element instanceof HTMLLabelElement ? (element.control ?? element) : element);
  }

  /** Presses a key, or several at once: "Shift+Tab". @param {{key: string, selector?: string, repeat?: number, hold_ms?: number}} request */
  async function press({ key: chord, selector, repeat = 1, hold_ms: hold = 0 }) {
    const keys = chord.split(/(?<=.)\+(?=.)/).map(keyFor);
    const held = Object.fromEntries(
      Object.entries(MODIFIERS).map(([name, flag]) => [flag, keys.some((k) => k.key === name)]),
    );
    if (selector) focus(selector);
    const target = Find.name(Focus.current());
    for (let count = 0; count < repeat; count++) {
      const until = performance.now() + hold;
      for (const key of keys) down(key, held);
      await Pace.frames(2); // A game reads its keys once a frame.
      while (performance.now() < until) {
        await Pace.sleep(Math.min(REPEAT_MS, until - performance.now()));
        down(keys[keys.length - 1], { ...held, repeat: true });
      }
      for (const key of keys.toReversed()) fire("keyup", key, held);
      await Pace.frames();
    }
    return `${hold ? `Held ${chord} for ${hold} ms` : `Pressed ${chord}`}${repeat > 1 ? ` ${repeat} times` : ""} on ${target}.`;
  }

  /** @param {HTMLSelectElement} select @param {string} text */
  function choose(select, text) {
    const options = [...select.options];
    const wanted = text.trim().toLowerCase();
    const option = options.find(({ label, value }) => label.toLowerCase() === wanted || value.toLowerCase() === wanted);
    if (!option) throw new Error(`No option is "${text}". There are: ${options.map(({ label }) => label).join(" | ")}`);
    Editing.setValue(select, option.value);
  }

  /** @param {{text?: string, selector?: string, clear?: boolean}} request */
  async function type({ text = "", selector, clear }) {
    if (selector) focus(selector);
    const field = Focus.current();
    const name = Find.name(field);
    if (field instanceof HTMLSelectElement) choose(field, text);
    else if (field.matches(PICKER)) Editing.setValue(field, text);
    else {
      if (editable(field)) {
        if (clear) {
          Editing.selectAll(field);
          Editing.edit(field, "deleteContentBackward");
        } else if (selector) Editing.moveCaret(field, true, "documentboundary");
      }
      for (const key of [...text.replaceAll("\r", "")].map(keyFor)) {
        down(key, {});
        fire("keyup", key, {});
        await null; // A framework redraws a controlled field in a microtask.
      }
    }
    const takesText = editable(field) || field.matches(`select, ${PICKER}`);
    if (!takesText) return `Sent the keys to ${name}, which takes no text. To fill a field, give its selector.`;
    await Pace.frames();
    const value = "value" in field ? String(field.value) : field.innerText;
    return `Typed into ${name}; it now holds ${JSON.stringify(value.length > 200 ? `…${value.slice(-200)}` : value)}.`;
  }

  return { press, type };
})();
