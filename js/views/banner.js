"use strict";

/** What keeps the whole page from working: a strip under the title bar, or a cover over everything. */
App.Banner = (() => {
  const { Dom } = App;

  /** @typedef {{label: string, run: () => unknown}} BannerAction */

  const banner = Dom.id("banner");
  const blocking = () => banner.classList.contains("blocking");

  /** @param {boolean} on */
  function setBlocking(on) {
    banner.classList.toggle("blocking", on);
    for (const part of document.querySelectorAll("body > :is(header, main, footer)")) part.toggleAttribute("inert", on);
  }

  /** @param {string} text @param {BannerAction[]} [actions] */
  function show(text, actions = []) {
    banner.replaceChildren(Dom.make("p", {}, text), ...actions.map(({ label, run }) => Dom.button(label, run)));
    banner.hidden = false;
  }

  return {
    show,
    blocking,
    /** Covers the page, which then takes no input. The button does not get the focus: someone may be typing. @type {typeof show} */
    block(text, actions) {
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      for (const popover of document.querySelectorAll("[popover]")) /** @type {HTMLElement} */ (popover).hidePopover();
      setBlocking(true);
      show(text, actions);
    },
    hide() {
      setBlocking(false);
      banner.hidden = true;
    },
  };
})();
