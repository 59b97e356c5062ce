"use strict";

// The TASKS panel: each session, its cards, and what unattended work has spent today.
(() => {
  const { Bridge, Dom, Format, Toast } = App;

  const list = Dom.id("sessions");

  /** @param {number} ms */
  function moment(ms) {
    const today = new Date(ms).toDateString() === new Date().toDateString();
    return new Date(ms).toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
  }

  /** Its id stays the same when its label changes, so that it keeps the focus. @param {string} id @param {string} label @param {string} subject @param {string} command @param {unknown} args */
  function control(id, label, subject, command, args) {
    return Dom.button(label, () => Toast.command(command, args), { id, ariaLabel: `${label} ${subject}` });
  }

  /** @param {string} session @param {Core.TaskCard} card */
  function cardControl(session, { name, status, armed, stalled }) {
    if (status === "finished") return null;
    const verb = !armed ? "arm" : status === "paused" || stalled ? "resume" : "pause";
    const button = control(`task-${session}-${name}`, verb.toUpperCase(), name, `tasks.${verb}`, { session, name });
    return Object.assign(button, { className: armed ? "" : "primary" });
  }

  /** @param {string} session @param {Core.TaskCard} card */
  function drawCard(session, card) {
    const { name, description, status, interval, next, last, armed, note } = card;
    const state = armed || status === "finished" ? status : "not armed";
    const times = [
      interval ? `every ${Format.seconds(interval)}` : "once",
      next && `next ${moment(next)}`,
      last && `last ${moment(last)}`,
    ];
    return Dom.make(
      "li",
      { className: "task" },
      Dom.make("div", { className: "head" }, Dom.span("name title", name), tag(state), cardControl(session, card)),
      description && Dom.make("p", {}, description),
      Dom.make("p", { className: "hint" }, times.filter(Boolean).join(" · ")),
      note && Dom.make("p", { className: "remark" }, note),
    );
  }

  /** @param {string} state */
  function tag(state) {
    const node = Dom.span("tag", state);
    node.dataset.state = state;
    return node;
  }

  /** @param {Core.Session} session */
  function drawSession({ id, name, agent, state, active, cards, problems }) {
    const [label, command] = state === "asleep" ? ["WAKE", "session.start"] : ["SLEEP", "session.stop"];
    return Dom.make(
      "li",
      { className: "session" },
      Dom.make(
        "div",
        { className: "head" },
        Dom.make("h3", { className: "title" }, name),
        Dom.span("hint title", [agent, active && "on screen"].filter(Boolean).join(" · ")),
        tag(state),
        control(`session-${id}`, label, name, command, { id }),
      ),
      ...(problems ?? []).map((text) => Dom.make("p", { className: "refusal" }, text)),
      cards?.length ? Dom.make("ul", {}, ...cards.map((card) => drawCard(id, card))) : null,
    );
  }

  Bridge.on("tasks", (/** @type {Core.Tasks} */ { sessions, spent, budget }) => {
    Dom.redraw(list, (sessions ?? []).map(drawSession));
    Dom.id("no-tasks").hidden = Boolean(sessions?.some(({ cards }) => cards?.length));
    Dom.typed("budget", HTMLMeterElement).value = budget ? spent / budget : 1;
    Dom.id("budget-text").textContent = `${Format.whole(spent)} of ${Format.whole(budget)} tokens`;
  });
})();
