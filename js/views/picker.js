"use strict";

/** A button that opens a file input. */
App.Picker = (() => {
  const { Current, Dom, Toast } = App;

  /**
   * @param {string} button its id
   * @param {HTMLInputElement} input
   * @param {(where: Core.Ids, files: File[]) => Promise<unknown>} take gets what was on screen when the picker opened
   */
  function connect(button, input, take) {
    /** @type {Core.Ids | null} Null if a script sets the files. */
    let opened = null;
    Dom.id(button).onclick = () => {
      opened = Current.where();
      input.click();
    };
    input.oncancel = () => (opened = null);
    input.onchange = () => {
      const [where, files] = [opened ?? Current.where(), [...(input.files ?? [])]];
      [opened, input.value] = [null, ""];
      take(where, files).catch(Toast.fail);
    };
  }

  return { connect };
})();
