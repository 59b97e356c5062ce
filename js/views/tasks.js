"use strict";

// The TASKS panel: each session, its cards, and what unattended work has spent today.
(() => {
  const { Bridge, Current, Dom, Format, Panels, Toast, Transcript } = App;

  const list = Dom.id("sessions");
  /** @type {Core.Session[]} */
  let shown = [];
  let drawn = "";

  /** @param {number} ms */
  function moment(ms) {
    const today = new Date(ms).toDateString() === new Date().toDateString();
    return new Date(ms).toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
  }

  /** Its id stays the same when its label changes, so that it keeps the focus. @param {string} id @param {string} label @param {string} subject @param {() => unknown} run */
  function control(id, label, subject, run) {
    return Dom.button(label, run, { id, ariaLabel: `${label} ${subject}` });
  }

  /** @param {string} workspace @param {Core.Task} card */
  function cardControls(workspace, { name, status, armed, stalled }) {
    /** @param {string} id @param {string} label @param {Core.TaskVerb} verb */
    const button = (id, label, verb) =>
      control(`${id}-${workspace}-${name}`, label, name, () =>
        Toast.command("tasks.control", { workspace, chat: "", byId: true, name, verb }),
      );
    const verb = !armed ? "arm" : status === "paused" || stalled ? "resume" : "pause";
    const main = Object.assign(button("task", verb.toUpperCase(), verb), { className: armed ? "" : "primary" });
    const run = Object.assign(button("run", "RUN NOW", "run"), { disabled: status === "working" });
    return status === "finished" ? [run] : [main, run];
  }

  /** @param {Core.Ids} where @param {string} item */
  async function showRun(where, item) {
    Panels.showChat();
    await Current.show(where);
    if (!(await Transcript.reveal(item))) Toast.show("That run is no longer in its chat.");
  }

  /** @param {Core.Session} session @param {Core.Task} card */
  function drawCard(session, card) {
    const { name, description, interval, next, last, note, chat, item } = card;
    const times = [
      interval ? `every ${Format.seconds(interval)}` : "once",
      next && `next ${moment(next)}`,
      last && `last ${moment(last)}`,
    ];
    const lastRun =
      chat &&
      item &&
      control(`last-${session.id}-${name}`, "LAST RUN", name, () =>
        showRun({ workspace: session.id, chat }, item).catch(Toast.fail),
      );
    return Dom.make(
      "li",
      { className: "task" },
      Dom.make("div", { className: "head" }, Dom.span("name title", name), tag(card.state)),
      description && Dom.make("p", {}, description),
      Dom.make("p", { className: "hint" }, times.filter(Boolean).join(" · ")),
      note && Dom.make("p", { className: "remark" }, note),
      Dom.make("div", { className: "choices" }, ...cardControls(session.id, card), lastRun),
    );
  }

  /** @param {string} state */
  function tag(state) {
    const node = Dom.span("tag", state);
    node.dataset.state = state;
    return node;
  }

  /** @param {Core.Session} session */
  function drawSession(session) {
    const { id, name, agent, state, cards, problems } = session;
    const [active, asleep] = [id === Current.where().workspace, state === "asleep"];
    const toggle = () => Toast.command("tasks.asleep", { workspace: id, chat: "", byId: true, asleep: !asleep });
    return Dom.make(
      "li",
      { className: "session" },
      Dom.make(
        "div",
        { className: "head" },
        Dom.make("h3", { className: "title" }, name),
        Dom.span("hint title", [agent, active && "on screen"].filter(Boolean).join(" · ")),
        tag(state === "waiting" ? "waiting for you" : state),
        control(`session-${id}`, asleep ? "WAKE" : "SLEEP", name, toggle),
      ),
      ...(problems ?? []).map((text) => Dom.make("p", { className: "refusal" }, text)),
      cards?.length ? Dom.make("ul", {}, ...cards.map((card) => drawCard(session, card))) : null,
    );
  }

  /** A button that is replaced between the press and the release would lose the click, so only a change redraws. */
  function draw() {
    if (drawn !== (drawn = JSON.stringify([shown, Current.where().workspace])))
      Dom.redraw(list, shown.map(drawSession));
  }

  Current.onWorkspaceChange(draw);
  Bridge.on("tasks", ({ sessions, spent, budget }) => {
    shown = sessions ?? [];
    draw();
    Dom.id("no-tasks").hidden = Boolean(sessions?.some(({ cards }) => cards?.length));
    Dom.typed("budget", HTMLMeterElement).value = budget ? spent / budget : 1;
    Dom.id("budget-text").textContent = `${Format.whole(spent)} of ${Format.whole(budget)} tokens`;
  });
})();
