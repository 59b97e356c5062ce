"use strict";

/** The TRACE panel. It follows the conversation, until a file or a flow's run takes its place. */
App.TracePanel = (() => {
  const { Bridge, Current, Dom, Items, Panels, Picker, Timeline, Toast, TokenChart, Transcript, Transfer } = App;

  const body = Dom.id("trace");
  const status = Dom.id("trace-status");
  const picker = Dom.typed("trace-file", HTMLInputElement);
  const flowButton = Dom.typed("trace-flow", HTMLButtonElement);
  const exportButton = Dom.typed("trace-export", HTMLButtonElement);
  /** @type {Core.Trace} */
  let shown = { title: "", own: true };
  /** The conversation has changed since it was drawn. */
  let stale = true;
  /** The conversation has no message, so the toolchain need not be started to say so. */
  let empty = true;
  /** Counts what was asked for, so that a slow answer cannot cover a later one. */
  let latest = 0;

  /** @param {number} event */
  const link = (event) => Dom.button(`event ${event}`, () => Timeline.go(event), { className: "link" });

  /** @param {string} title @param {...(HTMLElement | false)} content */
  const section = (title, ...content) => Dom.make("section", {}, Dom.make("h2", {}, title), ...content);

  /** @param {string} text */
  const remark = (text) => Dom.make("p", { className: "hint" }, text);

  /** @param {string} id @param {HTMLElement[]} items */
  const list = (id, items) => Dom.make("ul", { id }, ...items);

  /** @param {Core.FlowCheck} check */
  function drawCheck({ verdict, line, expected, found }) {
    const where = line && verdict === "failed" ? ` (flow line ${line})` : "";
    const text = Dom.make("div", {}, expected + where, found && Dom.make("p", { className: "found" }, found));
    return Dom.make("li", { className: verdict }, Dom.span("tag", verdict), text);
  }

  /** @param {Core.TraceView} view @param {Core.FlowCheck[] | undefined} checks @param {boolean} same */
  function sections({ facts, hints, skipped, bars, rows, note }, checks, same) {
    const totals = (facts ?? []).map(({ label, value }) =>
      Dom.make("div", {}, Dom.make("dt", { className: "legend" }, label), Dom.make("dd", {}, value)),
    );
    const advice = (hints ?? []).map(({ text, events }) => Dom.make("li", {}, `${text} `, ...(events ?? []).map(link)));
    const problems = skipped?.map((text) => Dom.make("li", { className: "refusal" }, text));
    return [
      Dom.make("dl", { id: "trace-facts" }, ...totals),
      problems && section("Not read", list("trace-skipped", problems)),
      checks && section("Expected", list("trace-checks", checks.map(drawCheck))),
      section("Hints", advice.length > 0 ? list("trace-hints", advice) : remark("No rule found anything to fix.")),
      section("Tokens a step", bars?.length ? TokenChart.draw(bars) : remark("Unknown: this trace has no counts.")),
      section("Timeline", Timeline.draw(rows ?? [], same), note ? remark(note) : false),
    ].filter((node) => node !== undefined);
  }

  /** @param {string} text @param {"hint" | "refusal"} [className] */
  function say(text, className = "hint") {
    Object.assign(status, { textContent: text, className });
    Dom.id("no-trace").hidden = Boolean(text || shown.view);
  }

  /** @param {Core.Trace} trace */
  function draw(trace) {
    const same = Boolean(trace.own && shown.own && trace.title === shown.title);
    const { title, own, view, checks } = (shown = trace);
    Dom.id("trace-title").textContent = title;
    Dom.id("trace-back").hidden = Boolean(own);
    flowButton.hidden = exportButton.hidden = !own;
    flowButton.disabled = exportButton.disabled = body.hidden = !view;
    Dom.redraw(body, view ? sections(view, checks, same) : []);
    if (!same) Dom.id("trace-body").scrollTop = 0;
    say("");
  }

  /** @param {() => Promise<Core.Trace>} read */
  async function load(read) {
    const mine = ++latest;
    try {
      const trace = await read();
      if (mine === latest) draw(trace);
    } catch (error) {
      if (mine !== latest) return;
      say(Toast.reason(error), "refusal");
      Dom.id("trace-body").scrollTop = 0;
    }
  }

  async function refresh() {
    if (!stale || !shown.own || Panels.current() !== "trace") return;
    stale = false;
    if (!shown.view && !empty) say("Reading the conversation…");
    await load(() => Bridge.command("trace.own", Current.where()));
  }

  function followConversation() {
    latest++;
    stale = true;
    draw({ title: "", own: true });
    refresh();
  }

  /** Reads a file as a trace, without adding it to the workspace. @param {Core.Ids} where @param {{file: File}[]} offered */
  async function open(where, offered) {
    if (offered.length !== 1) throw new Error(`TRACE reads one file at a time, not ${offered.length}.`);
    const [{ file }] = offered;
    const offer = { ...where, name: file.name };
    draw({ title: file.name });
    Panels.show("trace");
    say(`Reading ${file.name}…`);
    await load(async () => {
      await Bridge.command("trace.plan", { ...offer, size: file.size });
      return Bridge.command("trace.open", offer, [await Transfer.bytesOf(file)]);
    });
  }

  Bridge.on("trace", (trace) => {
    latest++;
    stale = !trace.own;
    draw(trace);
    if (trace.reveal) Panels.show("trace");
  });
  Bridge.on("transcript", ({ items }) => {
    empty = !items?.length;
    followConversation();
  });
  Bridge.on("item", ({ id, kind }) => {
    if (Number.isNaN(Items.messageOf(id))) return;
    [stale, empty] = [true, false];
    if (kind === "user" && !shown.own) followConversation();
  });
  let step = 0;
  Bridge.on("status", (next) => {
    if (step !== (step = next.step) || next.phase === "idle") refresh();
  });
  Current.onChange(() => {
    latest++;
    draw({ title: "", own: true });
  });
  Panels.onShow("trace", refresh);

  Dom.id("trace-back").onclick = () => {
    followConversation();
    Dom.id("tab-trace").focus();
  };
  Picker.connect("trace-pick", picker, async (where, [file]) => file && open(where, [{ file }]));
  exportButton.onclick = () => Bridge.command("trace.export", Current.where()).then(Toast.show, Toast.fail);
  flowButton.onclick = () => {
    Transcript.follow();
    Bridge.command("send", { ...Current.where(), line: "/flow save" }).then(Panels.showChat, Toast.fail);
  };

  return { open };
})();
