"use strict";

// The settings that need no check. Each control is named after its setting, and saves when it changes.
(() => {
  const { Bridge, Current, Dom, Toast } = App;

  const form = Dom.typed("options", HTMLFormElement);
  const controls = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  /** @type {Record<string, any>} */
  let saved = {};
  /** @type {EventTarget | null} The control that holds typing which is not saved yet. */
  let typing = null;

  /** @param {HTMLInputElement} control */
  function draw(control) {
    const value = saved[control.name];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = !value && control.placeholder ? "" : (value ?? "");
  }

  /** @param {HTMLInputElement} control */
  function read({ type, checked, value }) {
    if (type === "checkbox") return checked;
    return type === "number" ? Number(value) : value;
  }

  Bridge.on("settings", (event) => {
    const values = event.values ?? {};
    saved = { ...values, network: values.networkIsDefault ? "" : values.network };
    Dom.id("network-default").textContent = values.networkIsDefault ? `by provider: ${values.network}` : "by provider";
    controls.filter((control) => control !== typing).forEach(draw);
  });

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => void (typing = target);
  for (const control of controls) {
    control.onchange = async () => {
      if (!control.reportValidity()) return;
      typing = null;
      if (!(await Toast.command("set", { ...Current.where(), settings: { [control.name]: read(control) } })))
        draw(control);
    };
  }
})();
