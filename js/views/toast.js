"use strict";

/** A passing message about something that the user just did. A failure stays until it is dismissed or replaced. */
App.Toast = (() => {
  const { Bridge, Dom } = App;

  const SHOWN_MS = 5000;
  const toast = Dom.id("toast");
  let timer = 0;

  function hide() {
    clearTimeout(timer);
    toast.replaceChildren();
  }

  /** @param {string} text @param {string} className */
  function draw(text, className) {
    hide();
    toast.className = className;
    toast.append(Dom.make("p", {}, text), Dom.button("✕", hide, { className: "quiet", ariaLabel: "Dismiss" }));
  }

  /** @param {string} text */
  function show(text) {
    draw(text, "");
    timer = window.setTimeout(hide, SHOWN_MS);
  }

  /** An error as a sentence. Only a plain word gets a capital: a path or a setting's name keeps its case. @param {unknown} error */
  function reason(error) {
    const text = error instanceof Error ? error.message : String(error);
    return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  }

  /** @param {unknown} error */
  function fail(error) {
    draw(reason(error), "failed");
  }

  /**
   * Sends a command for a control that has no better place to show a refusal.
   * @param {string} name
   * @param {unknown} [args]
   * @returns {Promise<boolean>} whether the core accepted it
   */
  async function command(name, args) {
    try {
      await Bridge.command(name, args);
      return true;
    } catch (error) {
      fail(error);
      return false;
    }
  }

  return { show, reason, fail, hide, command };
})();
