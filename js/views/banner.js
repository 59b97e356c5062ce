"use strict";

/** The strip under the title bar, for what keeps the whole page from working. */
App.Banner = {
  /** @param {string} text @param {{label: string, run: () => unknown}[]} [actions] */
  show(text, actions = []) {
    const banner = App.Dom.id("banner");
    banner.replaceChildren(App.Dom.make("p", {}, text), ...actions.map(({ label, run }) => App.Dom.button(label, run)));
    banner.hidden = false;
  },

  hide() {
    App.Dom.id("banner").hidden = true;
  },
};
