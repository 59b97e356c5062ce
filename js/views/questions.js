"use strict";

// Questions from the core, of every workspace, shown above the prompt. One never takes the focus from someone who
// is typing: their next Enter would answer it.
(() => {
  const { Bridge, Current, Dom, Listing, Panels, Toast } = App;

  const list = Dom.id("questions");
  /** @type {Map<string, {node: HTMLElement, where: Core.Ids}>} */
  const asked = new Map();
  /** True after Enter in a question's field, so that the next field of a form gets the focus. */
  let inForm = false;

  /** @param {Core.Question} question @param {Core.Ids} where */
  function draw({ id, place, title, detail, diff, code, choices, takesReason, field, secret }, where) {
    const all = choices ?? [];
    const decline = all[all.length - 1];
    const reason = Dom.make("input", { type: "text", ariaLabel: "Reason", autocomplete: "off" });
    reason.placeholder = `Why ${decline}, or what to do instead (optional)`;
    const value = Dom.make("input", { type: secret ? "password" : "text", ariaLabel: field, autocomplete: "off" });
    /** @param {string} choice */
    const answer = (choice) =>
      Toast.command("answer", {
        ...where,
        id,
        choice,
        reason: reason.value.trim(),
        text: choice === all[0] ? value.value : "",
      });
    value.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || event.repeat) return;
      event.preventDefault();
      inForm = true;
      answer(all[0]);
    };
    reason.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      answer(decline);
    };
    const buttons = all.map((choice, i) => Dom.button(choice, () => answer(choice), { className: i ? "" : "primary" }));
    const go = Dom.button("GO THERE", () => Current.show(where).catch(Toast.fail), { className: "quiet go" });
    return Dom.make(
      "div",
      { className: "question", role: "group", ariaLabel: title },
      place && Dom.make("div", { className: "place" }, Dom.span("title", place), go),
      Dom.make("h2", {}, title),
      detail && Dom.make("p", {}, detail),
      diff && Listing.diff(diff),
      code && Listing.code(code),
      takesReason && reason,
      field && value,
      Dom.make("div", { className: "choices" }, ...buttons),
    );
  }

  function markElsewhere() {
    for (const { node, where } of asked.values()) {
      node.classList.toggle("elsewhere", Boolean(where.workspace) && !Current.is(where));
    }
  }

  /** @param {string} id */
  function withdraw(id) {
    const node = asked.get(id)?.node;
    if (node?.contains(document.activeElement)) Dom.id("prompt").focus();
    node?.remove();
    asked.delete(id);
  }

  Bridge.on("question", (question) => {
    const { id, workspace = "", chat = "" } = question;
    if (asked.has(id)) return;
    const where = { workspace, chat };
    const node = draw(question, where);
    asked.set(id, { node, where });
    // Above the others, whose buttons then stay under the pointer.
    const fromEnd = list.scrollHeight - list.scrollTop - list.clientHeight;
    list.prepend(node);
    markElsewhere();
    list.scrollTop = list.scrollHeight - list.clientHeight - fromEnd;
    if (workspace && workspace !== Current.where().workspace) return;
    Panels.showChat();
    if (inForm && question.field) node.querySelector("input")?.focus();
    inForm = false;
    if (!list.matches(":hover")) node.scrollIntoView({ block: "nearest" });
  });
  Dom.id("prompt").addEventListener("input", () => (inForm = false));
  Bridge.on("done", () => (inForm = false));
  Bridge.on("answered", ({ id }) => withdraw(id));
  Bridge.on("restart", () => [...asked.keys()].forEach(withdraw));
  Current.onChange(() => {
    markElsewhere();
    list.querySelector(".question:not(.elsewhere)")?.scrollIntoView({ block: "nearest" });
  });
})();
