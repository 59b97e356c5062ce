"use strict";

/** A modal question of the page's own. The core's questions are drawn by questions.js. */
App.Dialog = (() => {
  const { Dom, Toast } = App;

  /**
   * @typedef {object} Choice
   * @property {string} label
   * @property {() => unknown} run if it fails, the dialog says why and stays open with what was typed
   */

  /**
   * @param {string} title
   * @param {Node[]} content
   * @param {Choice[]} choices the first is what Enter does
   * @param {string} [decline] the name of the button that does nothing
   * @returns {Promise<boolean>} whether a choice was carried out
   */
  function show(title, content, choices, decline = "CANCEL") {
    const error = Dom.make("p", { className: "refusal", role: "alert" });
    const buttons = choices.map(({ label }, i) => Dom.make("button", { className: i ? "" : "primary" }, label));
    const close = Dom.button(decline, () => dialog.close());
    const row = Dom.make("div", { className: "choices" }, ...buttons, close);
    const form = Dom.make("form", {}, Dom.make("h2", {}, title), ...content, error, row);
    const dialog = Dom.make("dialog", { ariaLabel: title }, form);
    let running = false;

    form.onsubmit = async (event) => {
      event.preventDefault();
      if (running) return;
      running = true;
      try {
        await choices[buttons.findIndex((button) => button === event.submitter)].run();
        dialog.close("done");
      } catch (fault) {
        error.textContent = Toast.reason(fault);
        if (!dialog.open) Toast.fail(fault);
      }
      running = false;
    };
    document.body.appendChild(dialog).showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => {
        dialog.remove();
        resolve(dialog.returnValue === "done");
      };
    });
  }

  /**
   * Asks for a name or a path.
   * @param {{title: string, label: string, value?: string, isPath?: boolean, more?: Node[]}} question
   * @param {(text: string) => unknown} run
   */
  function askText({ title, label, value = "", isPath = false, more = [] }, run) {
    const field = Dom.make("input", { type: "text", value, ariaLabel: title, required: true, spellcheck: false });
    Object.assign(field, { autocomplete: "off", autocapitalize: "off", pattern: ".*\\S.*" });
    const answered = show(title, [field, ...more], [{ label, run: () => run(field.value.trim()) }]);
    field.setSelectionRange(isPath ? value.lastIndexOf("/") + 1 : 0, value.length);
    return answered;
  }

  return { show, askText };
})();
