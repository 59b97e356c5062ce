"use strict";

/** A passing message about something that the user just did. A failure stays until it is dismissed or replaced. */
App.Toast = (() => {
  const { Bridge, Current, Dom } = App;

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

  /** An error's text as it is: its first word may be a path or a setting's name. @param {unknown} error */
  const reason = (error) => (error instanceof Error ? error.message : String(error));

  /** @param {unknown} error */
  function fail(error) {
    draw(reason(error), "failed");
  }

  /**
   * Sends a command for a control that has no better place to show a refusal.
   * @template {Core.Name} K
   * @param {K} name
   * @param {Core.Args<NoInfer<K>>} args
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

  /**
   * Sends a command that answers in its chat, and repeats a failure here if that chat cannot be seen.
   * @template {Core.Reported} K
   * @param {K} name
   * @param {Core.Args<NoInfer<K>>} args
   * @param {Uint8Array[]} [blobs]
   * @returns {Promise<Core.Done | void>}
   */
  async function report(name, args, blobs) {
    const done = await Bridge.command(name, args, blobs).catch(fail);
    if (done && !done.ok && !(Current.is(args) && App.Panels.chatVisible())) fail(done.text);
    return done;
  }

  return { show, reason, fail, hide, command, report };
})();
