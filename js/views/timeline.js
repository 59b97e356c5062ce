"use strict";

/** A trace's events, one line each, with how long they took. */
App.Timeline = (() => {
  const { Dom, Listing, Slices } = App;

  const GROUP = 50;
  /** @type {ReturnType<typeof group>[]} */
  let groups = [];
  /** @type {Map<number, HTMLDetailsElement>} By the number of each event that a row stands for. */
  const rows = new Map();

  /** Its detail is built when it first opens, so a long trace stays light. @param {Core.TraceRow} row @param {boolean} open */
  function drawRow({ event, result, kind, label, title, detail, failed, delegated, took, share }, open) {
    const bar = Dom.span("took-bar", "");
    bar.style.setProperty("--share", String(share ?? 0));
    const line = Dom.make(
      "summary",
      { id: `event-${event}` },
      Dom.span("number", String(event)),
      Dom.span("name title", `${delegated ? "↳ " : ""}${label}`),
      failed && Dom.span("tag", "failed"),
      Dom.span("what title", title),
      Dom.span("took", took),
      bar,
    );
    const details = Dom.make("details", { open, className: failed ? "failed" : "" }, line);
    details.dataset.kind = kind;
    const fill = () => details.open && details.childElementCount === 1 && details.append(Listing.code(detail));
    details.ontoggle = fill;
    fill();
    rows.set(event, details);
    if (result) rows.set(result, details);
    return details;
  }

  /** The rows as groups, which the browser lays out only near the view. @param {Core.TraceRow[]} all @param {Set<number>} opened */
  function group(all, opened) {
    const node = Dom.make("div", { className: "group" });
    node.style.setProperty("--rows", String(all.length));
    const fill = () => void (node.firstChild || node.append(...all.map((row) => drawRow(row, opened.has(row.event)))));
    return {
      node,
      fill,
      has: (/** @type {number} */ event) => all.some((row) => [row.event, row.result].includes(event)),
    };
  }

  /**
   * Rows that the user can see or has touched are drawn at once, and the others follow.
   * @param {Core.TraceRow[]} all @param {boolean} same whether this is the last trace again, whose open rows stay open
   */
  function draw(all, same) {
    const opened = new Set([...rows].filter(([, row]) => same && row.open).map(([event]) => event));
    const inUse = groups.map(({ node }) => same && (node.querySelector("[open], :focus") || isInView(node)));
    rows.clear();
    const mine = (groups = Array.from({ length: Math.ceil(all.length / GROUP) }, (_, i) =>
      group(all.slice(i * GROUP, (i + 1) * GROUP), opened),
    ));
    for (const [i, { fill }] of mine.entries()) if (inUse[i]) fill();
    Slices.each(mine, ({ fill }) => mine === groups && fill());
    return Dom.make("div", { id: "timeline" }, ...mine.map(({ node }) => node));
  }

  /** @param {Element} node */
  function isInView(node) {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /** Opens an event's row and goes there. @param {number} event */
  function go(event) {
    groups.find(({ has }) => has(event))?.fill();
    const row = rows.get(event);
    if (!row) return;
    row.open = true;
    row.querySelector("summary")?.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
  }

  return { draw, go };
})();
