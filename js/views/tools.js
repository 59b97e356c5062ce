"use strict";

// The TOOLS panel: one switch for each tool.
(() => {
  const { Bridge, Current, Dom, Toast } = App;

  const list = Dom.id("tools");

  /** @param {Core.Tool} tool */
  function draw({ name, description, gate, enabled }) {
    const toggle = Dom.make("input", {
      type: "checkbox",
      role: "switch",
      id: `tool-${name}`,
      ariaLabel: name,
      checked: enabled,
    });
    toggle.onchange = async () => {
      if (!(await Toast.command("tools.switch", { ...Current.where(), name, enabled: toggle.checked })))
        toggle.checked = enabled;
    };
    const label = Dom.make(
      "label",
      { className: "check" },
      toggle,
      Dom.span("name", name),
      gate && Dom.span("tag", gate),
    );
    return Dom.make("li", {}, label, Dom.make("p", { className: "hint" }, description));
  }

  Bridge.on("tools", (event) => {
    const tools = event.tools ?? [];
    Dom.redraw(list, tools.map(draw));
    Dom.id("tool-count").textContent = `${tools.filter(({ enabled }) => enabled).length} of ${tools.length} on`;
  });
})();
