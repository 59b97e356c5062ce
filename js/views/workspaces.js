"use strict";

// The workspace controls on FILES, and UNDO and REDO above the conversation.
(() => {
  const { Bridge, Dialog, Dom, Panels, Prompt, Toast, Transcript } = App;

  const select = Dom.typed("workspace", HTMLSelectElement);
  /** @type {Core.Workspaces} */
  let shown = { active: "", list: [] };

  const activeName = () => shown.list.find(({ id }) => id === shown.active)?.name ?? "";

  /** @param {"undo" | "redo"} name @param {string} verb */
  function drawStepButton(name, verb) {
    const button = Dom.typed(name, HTMLButtonElement);
    if (!shown[name] && button === document.activeElement) Prompt.focus();
    button.disabled = !shown[name];
    button.title = shown[name] ? `${verb} ${shown[name]}` : `Nothing to ${name}`;
  }

  /** These commands wait their turn and answer in the transcript, where a refusal must not go unseen. @param {string} name @param {unknown} [args] */
  async function run(name, args) {
    Transcript.follow();
    try {
      if (!(await Bridge.command(name, args)).ok) Panels.showChat();
    } catch (error) {
      Toast.fail(error);
    }
    select.value = shown.active;
  }

  /** The choice of template for a new workspace, with what the chosen one is for. @param {Core.Agent[]} agents */
  function agentChoice(agents) {
    const choice = Dom.make("select", {}, ...agents.map(({ name }) => new Option(name)));
    const hint = Dom.make("p", { className: "hint" });
    const describe = () => void (hint.textContent = agents[choice.selectedIndex]?.description ?? "");
    choice.onchange = describe;
    if (agents.some(({ name }) => name === "agent")) choice.value = "agent";
    describe();
    return { choice, nodes: agents.length ? [Dom.make("label", { className: "pair" }, "Agent", choice), hint] : [] };
  }

  Bridge.on("workspaces", (/** @type {Core.Workspaces} */ next) => {
    // Refilling a select closes it under the user's hand, and this event comes with every request.
    if (JSON.stringify(next.list) !== JSON.stringify(shown.list)) {
      Dom.fill(
        select,
        next.list.map(({ id, name }) => new Option(name, id)),
      );
    }
    shown = next;
    select.value = next.active;
    Dom.id("place").textContent = activeName();
    drawStepButton("undo", "Undo");
    drawStepButton("redo", "Redo");
  });

  select.onchange = () => run("workspace.switch", { id: select.value });
  Dom.id("undo").onclick = () => run("undo");
  Dom.id("redo").onclick = () => run("redo");
  Dom.id("workspace-delete").onclick = () => run("workspace.delete", { id: shown.active });
  Dom.id("workspace-new").onclick = () => {
    const { choice, nodes } = agentChoice(shown.agents ?? []);
    const question = { title: "Name the new workspace", label: "CREATE", more: nodes };
    Dialog.askText(question, (name) => void run("workspace.new", { name, agent: choice.value }));
  };
  Dom.id("workspace-rename").onclick = () => {
    const id = shown.active;
    const question = { title: "Rename the workspace", label: "RENAME", value: activeName() };
    Dialog.askText(question, (name) => Bridge.command("workspace.rename", { id, name }));
  };
})();
