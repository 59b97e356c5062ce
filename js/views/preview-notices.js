"use strict";

/**
 * @typedef {object} PreviewNews What the pane has to say of one page. All of its text is the page's word.
 * @property {string} error the first since the page was loaded, or since the user dismissed one
 * @property {boolean} empty
 * @property {string} notice
 * @property {{name: string, bytes: Uint8Array} | null} file the latest download
 */

/** What lies over the foot of the stage: the page's error, a file that it offers, or why it needs a reload. */
App.PreviewNotices = (() => {
  const { Current, Dom, Download, Panels, Toast } = App;

  const MAX_ERROR = 2000;
  const list = Dom.make("div", { id: "preview-notices", role: "status" });
  let drawn = "";
  /** @type {[PreviewNews?, PreviewNews["file"]?]} */
  let drawnFor = [];

  /** @param {string} className @param {string} headline @param {string} text @param {HTMLElement} action @param {() => void} dismiss */
  function card(className, headline, text, action, dismiss) {
    const close = Dom.button("✕", dismiss, { className: "quiet", ariaLabel: "Dismiss" });
    const head = Dom.make("div", { className: "head" }, Dom.make("strong", {}, headline), action, close);
    return Dom.make("div", { className }, head, text && Dom.make("pre", { tabIndex: 0 }, text));
  }

  /** @param {PreviewNews} news @param {() => unknown} reload */
  function draw(news, reload) {
    const { error, empty, notice, file } = news;
    const words = JSON.stringify([error, empty, notice]);
    if (words === drawn && drawnFor[0] === news && drawnFor[1] === file) return; // A press may be under way.
    [drawn, drawnFor] = [words, [news, file]];

    /** @param {Partial<PreviewNews>} rest */
    const leave = (rest) => () => draw(Object.assign(news, rest), reload);
    const cards = [];
    if (error || empty) {
      const fix = Dom.button("ASK TO FIX", () => askToFix(fix), { className: "primary" });
      const headline = error ? "The page has an error" : "The page shows nothing";
      const kind = error ? (empty ? "fault whole" : "fault") : "";
      cards.push(card(kind, headline, error.slice(0, MAX_ERROR), fix, leave({ error: "", empty: false })));
    }
    if (notice) cards.push(card("", "Not reloaded", notice, Dom.button("RELOAD NOW", reload), leave({ notice: "" })));
    if (file) {
      const save = () => (Download.offer(file.name, "application/octet-stream", [file.bytes]), leave({ file: null })());
      const button = Dom.button("SAVE FILE", save, { className: "primary" });
      cards.push(card("", "The page offers a file", file.name, button, leave({ file: null })));
    }
    list.replaceChildren(...cards);
  }

  /** @param {HTMLButtonElement} button */
  async function askToFix(button) {
    button.disabled = true;
    if (Panels.narrow()) Panels.showChat();
    App.Transcript.follow();
    await Toast.report("preview.fix", Current.where());
    button.disabled = false;
  }

  return {
    list,
    draw,
    /** @returns {PreviewNews} */
    none: () => ({ error: "", empty: false, notice: "", file: null }),
  };
})();
