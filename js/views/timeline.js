"use strict";

/** A trace's events, one line each, with how long they took. */
App.Timeline = (() => {
  const { Dom, Listing } = App;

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

  /** @param {Core.TraceRow[]} all @param {boolean} same whether this is the last trace again, whose open rows stay open */
  function draw(all, same) {
    const opened = new Set([...rows].filter(([, row]) => same && row.open).map(([event]) => event));
    rows.clear();
    const list = Dom.make("div", { id: "timeline" });
    Dom.fill(
      list,
      all.map((row) => drawRow(row, opened.has(row.event))),
    );
    return list;
  }

  /** Opens an event's row and goes there. @param {number} event */
  function go(event) {
    const row = rows.get(event);
    if (!row) return;
    row.open = true;
    row.querySelector("summary")?.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
  }

  return { draw, go };
})();
