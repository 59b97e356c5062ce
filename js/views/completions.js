"use strict";

/** The list of ways to finish a slash command or a mention. Tab takes one; Enter sends what is typed unless one was picked. */
App.Completions = (() => {
  const { Bridge, Current, Dom, Drafts } = App;

  const MENTION = /(^|[\s([,*\u2001-\uffff])@\S*$/;
  const field = Dom.typed("prompt", HTMLTextAreaElement);
  const list = Dom.id("completions");
  /** @type {Core.Completion[]} */
  let offered = [];
  let picked = -1;
  /** @type {Promise<void> | undefined} The latest question to the core, until it is answered. */
  let asking;

  /** @param {Core.Completion[]} completions */
  function offer(completions) {
    offered = completions;
    Dom.fill(list, offered.map(drawOption));
    list.hidden = offered.length === 0;
    pick(-1);
  }

  /** @param {Core.Completion} completion @param {number} index */
  function drawOption({ line, hint, label }, index) {
    const parts = [Dom.span("name", label ?? line), Dom.span("hint title", hint)];
    return Dom.make("li", { id: `completion-${index}`, role: "option", onclick: () => accept(line) }, ...parts);
  }

  /** @param {number} index */
  function pick(index) {
    picked = index;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === index)));
    list.children[index]?.scrollIntoView({ block: "nearest" });
    if (index < 0) field.removeAttribute("aria-activedescendant");
    else field.setAttribute("aria-activedescendant", list.children[index].id);
  }

  /** The part of the prompt that an offer would replace: a command whole, or else the word before the caret. */
  function typed() {
    const { value, selectionEnd } = field;
    const before = value.slice(0, selectionEnd);
    const word = Math.max(...[..." \t\n"].map((space) => before.lastIndexOf(space))) + 1;
    const isMention = MENTION.test(before.slice(word));
    const isCommand = value.startsWith("/");
    if (isMention) return { from: isCommand ? 0 : word, line: before.slice(isCommand ? 0 : word), isMention };
    return { from: 0, line: isCommand ? value : "", isMention };
  }

  /** A bare command or a file gets a space after it. A folder gets none, which brings up what it holds. @param {string} line */
  function accept(line) {
    const { from, line: old, isMention } = typed();
    if (!old) return offer([]); // the caret has been moved away
    const spaced = isMention ? !line.endsWith("/") : !line.includes(" ");
    const end = from + old.length;
    field.setRangeText(spaced ? `${line} ` : line, from, spaced && field.value[end] === " " ? end + 1 : end, "end");
    Drafts.changed();
    offer([]);
    ask();
  }

  async function refresh() {
    const { line } = typed();
    if (!line) return offer([]);
    const found = (await Bridge.command("complete", { ...Current.where(), line }).catch(() => null)) ?? [];
    if (line !== typed().line || document.activeElement !== field) return;
    const chosen = offered[picked]?.line; // a quick hand may have picked before this answer came
    offer(found.length === 1 && found[0].line === line ? [] : found);
    pick(offered.findIndex(({ line }) => line === chosen));
  }

  function ask() {
    const own = refresh().then(() => {
      if (asking === own) asking = undefined;
    });
    asking = own;
  }

  function acceptPicked() {
    if (offered.length > 0) accept(offered[Math.max(picked, 0)].line);
  }

  /** Only the core can rank paths, so a Tab that comes before its answer waits for it. */
  async function acceptSoon() {
    const { value } = field;
    await asking;
    if (value === field.value) acceptPicked();
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key was used */
  function press({ key, shiftKey }) {
    const count = offered.length;
    const takes = !shiftKey && (key === "Tab" || (key === "Enter" && picked >= 0));
    if (takes && asking && typed().isMention) return (acceptSoon(), true);
    if (count === 0 || shiftKey) return false;
    if (key === "ArrowDown") pick((picked + 1) % count);
    else if (key === "ArrowUp") pick((Math.max(picked, 0) + count - 1) % count);
    else if (takes) acceptPicked();
    else if (key === "Escape") offer([]);
    else return false;
    return true;
  }

  field.addEventListener("input", () => {
    // The core's answer comes later, and a quick Tab must not take an offer that no longer fits.
    if (typed().isMention) pick(-1);
    else offer(offered.filter(({ line }) => line.toLowerCase().startsWith(field.value.toLowerCase())));
    ask();
  });
  field.addEventListener("blur", () => offer([]));
  Current.onChange(() => offer([]));
  list.onmousedown = (event) => event.preventDefault();

  return { press, close: () => offer([]) };
})();
