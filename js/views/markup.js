"use strict";

/** Turns the HTML of the core's Markdown renderer into nodes. It is the only place where a string becomes markup. */
App.Markup = (() => {
  const { Dom, Listing } = App;

  /** Laying out more HTML than this at once would make the page stutter. */
  const LONG = 8000;
  const BLOCKS_A_CHUNK = 20;

  /** @template T @param {T[]} all */
  function chunks(all) {
    const length = Math.ceil(all.length / BLOCKS_A_CHUNK);
    return Array.from({ length }, (_, i) => all.slice(i * BLOCKS_A_CHUNK, (i + 1) * BLOCKS_A_CHUNK));
  }

  /** Cuts a long list into lists that read as one. @param {Element} list */
  function cutList(list) {
    const parts = chunks([...list.children]).map((items, i) => {
      const part = /** @type {Element} */ (list.cloneNode());
      if (part instanceof HTMLOListElement) part.start += i * BLOCKS_A_CHUNK;
      part.className = i ? "chunk continued" : "chunk";
      part.append(...items);
      return part;
    });
    list.replaceWith(...parts);
  }

  /** Cuts an endless paragraph between words, at the price of one short line in a hundred. @param {Element} paragraph */
  function cutParagraph(paragraph) {
    const pieces = paragraph.textContent?.match(/[^]{1,8000}\S*\s*/g) ?? [];
    if (pieces.length > 1) paragraph.replaceChildren(...pieces.map((text) => Dom.span("chunk", text)));
  }

  /** Groups blocks into chunks, which the browser lays out only as they come into view. @param {DocumentFragment} content */
  function postpone(content) {
    for (const block of [...content.children]) {
      if (block.matches("ul, ol") && block.childElementCount > BLOCKS_A_CHUNK) cutList(block);
      else if (block.matches("p") && block.childElementCount === 0) cutParagraph(block);
    }
    const groups = chunks([...content.children]);
    if (groups.length < 2) return;
    content.replaceChildren(...groups.map((blocks) => Dom.make("div", { className: "chunk" }, ...blocks)));
  }

  /** @param {string} html which the core has escaped */
  function parse(html) {
    const { content } = Dom.make("template", { innerHTML: html });
    for (const link of content.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noopener" });
    for (const box of content.querySelectorAll("input")) box.ariaLabel = "Done";
    for (const block of content.querySelectorAll("pre")) {
      Listing.copyable(Object.assign(block, { className: "listing", tabIndex: 0 }));
    }
    if (html.length > LONG) postpone(content);
    return content;
  }

  return { parse };
})();
