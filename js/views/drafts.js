"use strict";

/** Each chat's unsent text. The prompt shows that of the chat on screen, and every change to it is saved. */
App.Drafts = (() => {
  const { Bridge, Current, Dom, Outbox, Recall } = App;

  /**
   * @typedef {object} ChatDraft
   * @property {Core.Ids} where
   * @property {string} text as it was when its chat left the screen
   * @property {Set<{line: string}>} sent lines that the core does not have yet, which are saved with it
   * @property {boolean} loaded false until the saved draft has come, which what is typed meanwhile must not replace
   * @property {string} earlyKey its key in the outbox until then
   */

  const field = Dom.typed("prompt", HTMLTextAreaElement);
  /** @type {Map<string, ChatDraft>} */
  const drafts = new Map();
  let shown = of(Current.where());

  /** @param {string[]} texts */
  const join = (...texts) => texts.filter(Boolean).join("\n");

  /** @param {Core.Ids} where @returns {ChatDraft} */
  function of(where) {
    const key = Current.key(where);
    const draft = drafts.get(key) ?? { where, text: "", sent: new Set(), loaded: false, earlyKey: `${Math.random()}` };
    drafts.set(key, draft);
    return draft;
  }

  /** @param {ChatDraft} draft */
  function save(draft) {
    const args = () => ({
      ...draft.where,
      text: join(...[...draft.sent].map(({ line }) => line), draft === shown ? Recall.typed() : draft.text),
    });
    if (draft.loaded) Outbox.save(`draft ${Current.key(draft.where)}`, () => ({ name: "draft.set", args: args() }));
    else Outbox.hold(draft.earlyKey, () => ({ name: "prompt", args: args() }));
  }

  /** Puts text ahead of whatever has been typed since, and leaves the caret where it was in that. @param {ChatDraft} draft @param {string} text */
  function prepend(draft, text) {
    if (draft !== shown) return void (draft.text = join(text, draft.text));
    if (!text) return;
    const fromEnd = field.value.length - field.selectionEnd;
    field.value = join(text, Recall.end());
    field.selectionStart = field.selectionEnd = Math.max(0, field.value.length - fromEnd);
  }

  Current.onChange((before) => {
    if (!before.workspace) {
      // What was typed while the core started belongs to the first chat.
      drafts.clear();
      shown.where = Current.where();
      return void drafts.set(Current.key(shown.where), shown);
    }
    shown.text = Recall.end();
    shown = of(Current.where());
    field.value = shown.text;
  });

  Bridge.on("draft", ({ text }) => {
    const first = !shown.loaded;
    shown.loaded = true;
    Outbox.forget(shown.earlyKey);
    let [saved, returned] = [text, ""];
    for (const entry of Outbox.list().filter(({ args }) => !args.workspace || Current.is(args))) {
      if (entry.name === "draft.set") saved = entry.args.text; // the core could not save it
      if (entry.name !== "prompt") continue;
      returned = join(returned, entry.args.text);
      Outbox.forget(entry.key);
    }
    prepend(shown, join(first ? saved : "", returned));
    if (Recall.typed() !== text || shown.sent.size > 0) save(shown);
  });

  Bridge.on("workspaces", () => {
    for (const [key, draft] of drafts) if (draft !== shown && !Current.exists(draft.where)) drafts.delete(key);
  });
  field.addEventListener("input", () => save(shown));

  return {
    /** To be called when a script has changed the prompt. */
    changed: () => save(shown),

    /** Puts text into a chat's prompt. @param {Core.Ids} where @param {string} text */
    giveBack(where, text) {
      prepend(of(where), text);
      save(of(where));
    },

    /** Takes the line out of the prompt. It stays in the saved draft until `release` or `giveBack`. */
    take() {
      const [draft, sent] = [shown, { line: field.value }];
      field.value = "";
      field.value = Recall.end(); // the draft, if the line was a recalled one
      draft.sent.add(sent);
      save(draft);
      return {
        line: sent.line,
        /** Follows the draft, which has no ids before the core has started. */
        where: () => draft.where,
        release: () => void (draft.sent.delete(sent) && save(draft)),
        giveBack() {
          draft.sent.delete(sent);
          prepend(draft, sent.line);
          save(draft);
        },
      };
    },
  };
})();
