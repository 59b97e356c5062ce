"use strict";
/* exported Banner */

/** The strip under the title bar, for what keeps the whole page from working. */
const Banner = {
  /** @param {string} text @param {{label: string, run: () => unknown}[]} [actions] */
  show(text, actions = []) {
    const banner = Dom.id("banner");
    banner.replaceChildren(Dom.make("p", {}, text), ...actions.map(({ label, run }) => Dom.button(label, run)));
    banner.hidden = false;
  },

  hide() {
    Dom.id("banner").hidden = true;
  },
};
