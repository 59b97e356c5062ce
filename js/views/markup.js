"use strict";

/** Turns the HTML of the core's Markdown renderer into nodes. It is the only place where a string becomes markup. */
App.Markup = (() => {
  const { Dom, Listing } = App;

  /** As in wasm/internal/text/markdown/stream.go. */
  const PART_END = "<!--part-->";
  /** Parts are filled for this long at a time. */
  const SLICE_MS = 12;
  const CONTINUED = /^<\w+[^>]* class="continued/;
  /** @type {Map<Element, string>} Parts that are still empty, with their HTML. */
  const unfilled = new Map();
  /** @type {WeakMap<Element, {part: Element, open: string}>} Where a reply grows, and its unfinished HTML. */
  const ends = new WeakMap();
  let timer = 0;

  /** A block of code, and those in later parts that go on with it. @param {Element} block */
  function wholeCode(block) {
    const box = block.closest(".markdown");
    box?.querySelectorAll(".part").forEach(fill);
    const all = [...(box?.querySelectorAll("pre") ?? [block])];
    const from = all.indexOf(block);
    const end = all.findIndex((other, i) => i > from && !other.matches(".continued"));
    return all.slice(from, end < 0 ? undefined : end);
  }

  /** @param {string} html which the core has escaped */
  function parse(html) {
    const { content } = Dom.make("template", { innerHTML: html });
    for (const block of content.querySelectorAll("pre")) {
      block.classList.add("listing");
      if (block.matches(".continued")) continue;
      block.tabIndex = 0;
      Listing.copyable(block, block.matches(".continues") ? () => wholeCode(block) : undefined);
    }
    return content;
  }

  /** @param {Element} part @param {string} html @param {string} [className] of a wrapper for it */
  function add(part, html, className) {
    if (!html) return;
    if (!part.firstChild && CONTINUED.test(html)) part.classList.add("joined");
    part.append(className ? Dom.make("div", { className }, parse(html)) : parse(html));
  }

  /** @param {Element} part */
  function fill(part) {
    add(part, unfilled.get(part) ?? "");
    unfilled.delete(part);
    part.removeAttribute("aria-busy");
  }

  /** The newest come first, as the reader is at the end. */
  function fillSome() {
    const until = performance.now() + SLICE_MS;
    for (const part of [...unfilled.keys()].reverse()) {
      if (!part.isConnected) unfilled.delete(part);
      else if (performance.now() < until) fill(part);
    }
    timer = unfilled.size ? window.setTimeout(fillSome) : 0;
  }

  /**
   * Adds finished blocks to a reply, and replaces its unfinished ones. The others are left alone, so a selection in
   * them survives the stream. Whole parts get their nodes a little later, so that the page is never held for long.
   * @param {Element} box
   * @param {string} settled
   * @param {string} [open]
   */
  function extend(box, settled, open = "") {
    const before = ends.get(box) ?? { part: box, open: "" };
    if (!settled && open === before.open) return;
    let { part } = before;
    if (before.open) part.lastElementChild?.remove();
    const [rest, ...parts] = settled.split(PART_END);
    add(part, rest);
    for (const [i, html] of parts.entries()) {
      part = box.appendChild(Dom.make("div", { className: "part" }));
      if (i === parts.length - 1) add(part, html);
      else unfilled.set(Object.assign(part, { ariaBusy: "true" }), html);
    }
    add(part, open, "open");
    ends.set(box, { part, open });
    if (unfilled.size) timer ||= window.setTimeout(fillSome);
  }

  return { extend };
})();
