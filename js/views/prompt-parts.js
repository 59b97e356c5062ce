"use strict";

// The PROMPT panel: exactly what the model is told before the conversation, and what each part costs.
(() => {
  const { Bridge, Current, Dom, Format, Listing, Panels, Toast } = App;

  const list = Dom.id("prompt-parts");
  const total = Dom.id("prompt-total");
  /** @type {Set<string>} */
  const opened = new Set();
  let drawn = "";

  /** @param {{bytes: number, tokens: number}} size */
  const cost = ({ bytes, tokens }) => `${Format.bytes(bytes)} · ~${Format.whole(tokens)} tokens`;

  /** @param {Core.PromptPart} part @param {number} tokens of the whole prompt */
  function drawPart(part, tokens) {
    const share = Dom.make("meter", { value: tokens ? part.tokens / tokens : 0, ariaHidden: "true" });
    const line = Dom.make("summary", { id: `part-${part.name}` }, Dom.span("name title", part.name));
    line.append(Dom.span("outcome", cost(part)), share);
    const details = Dom.make(
      "details",
      { open: opened.has(part.name) },
      line,
      Listing.copyable(Listing.code(part.text)),
    );
    details.ontoggle = () => (details.open ? opened.add(part.name) : opened.delete(part.name));
    return details;
  }

  async function refresh() {
    if (Panels.current() !== "prompt") return;
    const where = Current.where();
    try {
      const prompt = await Bridge.command("prompt.show", where);
      if (where !== Current.where()) return;
      if (drawn === (drawn = JSON.stringify(prompt))) return;
      Dom.redraw(
        list,
        (prompt.parts ?? []).map((part) => drawPart(part, prompt.tokens)),
      );
      total.textContent = cost(prompt);
      Dom.id("prompt-lean").hidden = !prompt.lean;
    } catch (error) {
      total.textContent = drawn = "";
      list.replaceChildren(Dom.make("p", { className: "refusal" }, Toast.reason(error)));
    }
  }

  Panels.onShow("prompt", refresh);
  for (const type of /** @type {const} */ (["settings", "tools", "workspaces", "done"])) Bridge.on(type, refresh);
})();
