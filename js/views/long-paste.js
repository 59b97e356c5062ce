"use strict";

/** Offers to keep a long paste as a file, which the model can read in parts, and to name that in the prompt instead. */
App.LongPaste = (() => {
  const { Bridge, Current, Dom, Drafts, Format, Toast } = App;

  /** In characters: about a quarter of a small model's window. */
  const LONG = 8000;
  const field = Dom.typed("prompt", HTMLTextAreaElement);
  const offer = Dom.id("long-paste");
  let start = 0;
  let pasted = "";

  /** @param {string} text "" withdraws the offer */
  function show(text) {
    pasted = text;
    offer.hidden = !text;
    if (text) Dom.id("long-paste-size").textContent = Format.bytes(new Blob([text]).size);
  }

  async function keep() {
    const [where, text] = [Current.where(), pasted];
    show("");
    field.focus();
    const path = await App.FileActions.freePath(where, "paste.txt");
    await Bridge.command("files.save", { ...where, path, text, version: "" });
    Toast.show(`Kept as ${path}.`);
    if (!Current.is(where)) return;
    field.value = field.value.replace(text, () => `(see the file ${path}) `);
    Drafts.changed();
  }

  field.addEventListener("beforeinput", () => (start = field.selectionStart));
  field.addEventListener("input", () => {
    const inserted = field.value.slice(start, field.selectionEnd);
    if (inserted.length >= LONG) show(inserted);
    else if (!field.value.includes(pasted)) show("");
  });
  Current.onChange(() => show(""));
  Dom.id("long-paste-keep").onclick = () => keep().catch(Toast.fail);
  Dom.id("long-paste-dismiss").onclick = () => (show(""), field.focus());

  return { close: () => show("") };
})();
