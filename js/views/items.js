"use strict";

/** Draws one entry of the transcript. */
App.Items = (() => {
  const { Dom, Listing, Markup, Toast } = App;

  /** @type {Record<string, string>} Kinds that are folded to one line, with that line's label. */
  const FOLDED = { reasoning: "reasoning", note: "told the model", summary: "summary of earlier messages" };
  /** How many of a request's files are listed. The review has all. */
  const MOST_CHANGES = 20;
  /** @type {Set<string>} The folds that the reader has opened, which stay open when their item is redrawn. */
  const opened = new Set();

  /** @param {Core.Item} item */
  function text({ text, html }) {
    if (!html) return Dom.make("div", { className: "text plain" }, text);
    const box = Dom.make("div", { className: "text markdown" });
    Markup.extend(box, html);
    return box;
  }

  /** @param {Core.Item} item */
  function pictures({ images }) {
    if (!images?.length) return null;
    const all = images.map((src, i) => Dom.make("img", { src, alt: `Picture ${i + 1}` }));
    return Dom.make("div", { className: "pictures" }, ...all);
  }

  /** @param {Core.Action} action */
  function action({ label, command, args }) {
    if (command === "review.show") return Dom.button(label, () => App.Review.show(Object(args)));
    // The core wrote both, and the arguments hold the ids of what they act on.
    const [name, own] = /** @type {[Core.Name, Core.Ids]} */ ([command, args]);
    return Dom.button(label, () => Toast.command(name, own));
  }

  /**
   * One line that opens. Its body is built when it first does, so a long transcript stays light.
   * @param {string} key
   * @param {HTMLElement[]} line
   * @param {() => (Node | false | "" | null | undefined)[]} body
   */
  function fold(key, line, body) {
    const details = Dom.make("details", { open: opened.has(key) }, Dom.make("summary", {}, ...line));
    const sync = () => {
      if (!details.open) return void opened.delete(key);
      opened.add(key);
      if (details.childElementCount === 1) details.append(Dom.make("div", { className: "body" }, ...body()));
    };
    details.ontoggle = sync;
    sync();
    return details;
  }

  /** @param {string} label @param {HTMLElement} block */
  function labelled(label, block) {
    return Dom.make("div", {}, Dom.span("legend", label), block);
  }

  /** @param {Core.Item} item @param {Core.Card} card */
  function toolCard(item, card) {
    const mark = Dom.make("span", { className: "mark", role: "img", ariaLabel: card.state });
    const line = [mark, Dom.span("name", card.name), Dom.span("title", card.title), Dom.span("outcome", card.summary)];
    const details = fold(item.id, line, () => [
      card.diff && Listing.diff(card.diff, { named: !!card.code }),
      card.code && labelled("CODE", Listing.code(card.code)),
      !card.diff && !card.code && card.args && labelled("ARGUMENTS", Listing.code(card.args)),
      card.steps && Dom.make("div", { className: "steps" }, ...card.steps.map(draw)),
      card.result && labelled("RESULT", Listing.code(card.result)),
      pictures(item),
    ]);
    details.className = "card";
    details.dataset.state = card.state;
    return details;
  }

  /** The last lines of a running program. They are drawn anew too often to scroll or to be read aloud. @param {Core.Card} card */
  function liveOutput({ output }) {
    return output ? Dom.make("pre", { className: "listing output", ariaHidden: "true" }, output) : null;
  }

  /** @param {Core.Item} item @param {Core.Change} change */
  function changedFile(item, { path, kind, summary, diff, revert }) {
    const line = [Dom.span(`kind ${kind}`, kind), Dom.span("title", path), Dom.span("outcome", summary)];
    const body = () => [diff ? Listing.diff(diff) : Dom.make("p", { className: "hint" }, "No text to compare.")];
    const button = revert && Object.assign(action(revert), { ariaLabel: `${revert.label} ${path}` });
    return Dom.make("div", { className: "change" }, fold(`${item.id}/${path}`, line, body), button);
  }

  /** @param {Core.Item} item */
  function editButton(item) {
    const title = "Edit and run from here";
    return Dom.button("", () => App.EditMessage.show(item), { className: "quiet edit", title, ariaLabel: title });
  }

  /** @param {Core.Item} item */
  function content(item) {
    if (item.card) return [toolCard(item, item.card), liveOutput(item.card)];
    if (item.kind in FOLDED) return [fold(item.id, [Dom.span("name", FOLDED[item.kind])], () => [text(item)])];
    if (item.review) return [Dom.make("div", { className: "text plain" }, item.review.summary)];
    if (item.found)
      return [Dom.make("div", { className: "text" }, item.found.summary), App.Search.drawHits(item.found)];
    if (item.kind === "user" && /^m\d+$/.test(item.id)) return [text(item), pictures(item), editButton(item)];
    if (item.kind === "error")
      return [Dom.make("div", { className: "text plain" }, ...Listing.commands(item.text ?? ""))];
    return [text(item), pictures(item)];
  }

  /** @param {Core.Item} item @returns {HTMLElement} */
  function draw(item) {
    const node = Dom.make(
      "div",
      { className: `item ${item.kind}`, ariaBusy: item.streaming ? "true" : null },
      ...content(item),
    );
    Object.assign(node.dataset, { id: item.id, kind: item.kind }, item.ending && { ending: item.ending });
    if (item.cut) node.append(Dom.make("p", { className: "cut hint" }, "This reply was cut short."));
    for (const change of item.changes?.slice(0, MOST_CHANGES) ?? []) node.append(changedFile(item, change));
    const unlisted = (item.changes?.length ?? 0) - MOST_CHANGES;
    if (unlisted > 0) node.append(Dom.make("p", { className: "hint" }, `and ${unlisted} more`));
    if (item.actions?.length) node.append(Dom.make("div", { className: "choices" }, ...item.actions.map(action)));
    return node;
  }

  /**
   * Adds a delta to a streaming item and to the node that shows it.
   * @param {Core.Item} item
   * @param {HTMLElement} node
   * @param {Core.Delta} delta
   */
  function extend(item, node, delta) {
    if (item.card) item.card.args = (item.card.args ?? "") + delta.text;
    else item.text = (item.text ?? "") + delta.text;
    if (delta.settled) item.html = (item.html ?? "") + delta.settled;
    const box = node.querySelector(item.card ? ".listing" : ".text");
    if (!box) return;
    if ((delta.settled || delta.open) && box.classList.replace("plain", "markdown")) box.replaceChildren();
    if (box.classList.contains("markdown")) Markup.extend(box, delta.settled ?? "", delta.open);
    else box.append(delta.text);
  }

  /** The index in the log of an item's message; NaN for an item that is only on screen. @param {string | null} id */
  const messageOf = (id) => Number(/^m(\d+)/.exec(id ?? "")?.[1]);

  return { messageOf, draw, extend, closeAll: () => opened.clear() };
})();
