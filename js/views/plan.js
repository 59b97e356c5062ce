"use strict";

// The model's plan, above the prompt. It folds itself away when every step is done.
(() => {
  const { Bridge, Current, Dom } = App;

  const plan = Dom.typed("plan", HTMLDetailsElement);
  let wasFinished = false;

  /** @param {Core.Todo} step */
  function draw({ text, status }) {
    const mark = Dom.make("span", { className: "mark", role: "img", ariaLabel: status });
    return Dom.make("li", { className: status }, mark, text);
  }

  Bridge.on("todos", ({ items }) => {
    const steps = items ?? [];
    const done = steps.filter(({ status }) => status === "done").length;
    const active = steps.find(({ status }) => status === "active");
    const finished = done === steps.length;
    if (finished !== wasFinished) plan.open = !finished;
    wasFinished = finished;
    plan.hidden = steps.length === 0;
    plan
      .querySelector("summary")
      ?.replaceChildren(Dom.span("legend", `PLAN ${done}/${steps.length}`), Dom.span("title", active?.text));
    plan.querySelector("ol")?.replaceChildren(...steps.map(draw));
  });
  Current.onChange(() => (plan.hidden = true));
})();
