"use strict";

// Questions from the core, shown above the prompt. One never takes the focus from someone who is typing:
// their next Enter would answer it.
(() => {
  const { Bridge, Dom, Listing, Panels, Toast } = App;

  /** @type {Map<string, HTMLElement>} */
  const asked = new Map();

  /** @param {Core.Question} question */
  function draw({ id, title, detail, diff, code, choices }) {
    const buttons = choices.map((choice, i) =>
      Dom.button(choice, () => Toast.command("answer", { id, choice }), { className: i === 0 ? "primary" : "" }),
    );
    return Dom.make(
      "div",
      { className: "question", role: "group", ariaLabel: title },
      Dom.make("h2", {}, title),
      detail && Dom.make("p", {}, detail),
      diff && Listing.diff(diff),
      code && Listing.code(code),
      Dom.make("div", { className: "choices" }, ...buttons),
    );
  }

  /** @param {{id: string}} question */
  function withdraw({ id }) {
    const node = asked.get(id);
    if (node?.contains(document.activeElement)) Dom.id("prompt").focus();
    node?.remove();
    asked.delete(id);
  }

  Bridge.on("question", (/** @type {Core.Question} */ question) => {
    withdraw(question);
    asked.set(question.id, Dom.id("questions").appendChild(draw(question)));
    Panels.showChat();
  });
  Bridge.on("answered", withdraw);
  Bridge.on("restart", () => [...asked.keys()].forEach((id) => withdraw({ id })));
})();
