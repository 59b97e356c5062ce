"use strict";

// The lines that wait their turn. Each can be edited, removed, or steered into the running request.
(() => {
  const { Bridge, Dom, Prompt, Toast } = App;

  const list = Dom.id("queue");
  /** @type {Map<number, ReturnType<typeof makeRow>>} Rows outlive an event, so that one being edited keeps its caret. */
  const rows = new Map();

  /** @param {Core.Line} line */
  function makeRow({ id, text }) {
    const label = Dom.span("legend", "");
    const field = Dom.make("textarea", { rows: 1, value: text, ariaLabel: "Waiting line" });
    const steerButton = Dom.button("STEER", () => leave("queue.steer", { id }), {
      className: "quiet",
      title: "Send it into the running request at its next step",
    });
    const removeButton = Dom.button("✕", () => leave("queue.edit", { id, text: "" }), {
      className: "quiet",
      ariaLabel: "Remove from the queue",
    });
    const node = Dom.make("li", {}, label, field, steerButton, removeButton);

    /** @param {string} command @param {unknown} args */
    function leave(command, args) {
      Toast.command(command, args);
      Prompt.focus();
    }

    field.onblur = async () => {
      if (field.value === text) return;
      text = field.value;
      if (!(await Toast.command("queue.edit", { id, text }))) Prompt.giveBack(text);
    };
    field.onkeydown = (event) => {
      if (event.key === "Escape") field.value = text;
      else if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      Prompt.focus();
    };

    return {
      node,
      /** @param {Core.Line} line */
      update({ steer = false }) {
        label.textContent = steer ? "STEERING" : "QUEUED";
        node.classList.toggle("steering", steer);
        steerButton.hidden = steer;
      },
      /** An edit that came too late is refused when the focus leaves it, and so goes to the prompt. */
      remove() {
        if (node.contains(document.activeElement)) Prompt.focus();
        node.remove();
      },
    };
  }

  /** @param {Core.Line[]} lines */
  function draw(lines) {
    for (const [id, row] of rows) {
      if (lines.some((line) => line.id === id)) continue;
      row.remove();
      rows.delete(id);
    }
    for (const line of lines) {
      const row = rows.get(line.id) ?? makeRow(line);
      if (!rows.has(line.id)) list.append(row.node);
      rows.set(line.id, row);
      row.update(line);
    }
    list.hidden = lines.length === 0;
  }

  Bridge.on("queue", (/** @type {Core.Queue} */ { lines }) => draw(lines ?? []));
  Bridge.on("restart", () => draw([]));
})();
