"use strict";

/** @typedef {"connected" | "lost" | "refused"} TerminalState "refused" if there has never been a connection */

/**
 * The terminal's sessions, beside this browser's workspaces. A command goes to whichever of the two has the workspace
 * that it names, so no view need tell them apart.
 */
App.Sessions = (() => {
  const { Bridge, Current, Outbox, Socket, Summaries } = App;

  const SHOWN_KEY = "bc:shown";
  /** These are about this browser, whatever is on screen. */
  const OF_THE_TAB = /^(start|configure|set|workspace\.new|(storage|tab)\.\w+)$/;
  /** @type {(() => void)[]} */
  const listeners = [];
  /** @type {PromiseWithResolvers<void>} Settles when the first try to connect has brought the list, or has failed. */
  const tried = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} Settles when the next connection has. */
  let next = Promise.withResolvers();
  /** @type {TerminalState | undefined} */
  let state;
  /** @type {Map<string, Core.Where>} The terminal's open questions, by id. */
  const questions = new Map();
  /** @type {Set<string>} The sessions that have a preview open. */
  const previews = new Set();
  /** @type {Set<string>} The ids of the lines that this page waits for. */
  const sending = new Set();
  /** @type {Set<SentLine>} Those of them that were sent with no connection. */
  const unsent = new Set();
  const tell = () => listeners.forEach((listener) => listener());

  /** The id of the session that a script names, if no workspace of the tab's answers to that. @param {string} name */
  async function findSession(name) {
    const named = (/** @type {Core.Workspace} */ each) =>
      each.id === name || each.name.toLowerCase() === name.toLowerCase();
    if (Summaries.tabWorkspaces().some(named)) return;
    await tried.promise;
    return Summaries.sessions()?.find(named)?.id;
  }

  /** @param {boolean} toTerminal */
  function turn(toTerminal) {
    for (const event of Summaries.turn(toTerminal)) Bridge.publish(event);
    const [send, other] = toTerminal ? [Bridge.call, Summaries.tabWhere()] : [Socket.call, {}];
    send("unsubscribe", other).catch(() => {}); // one that is gone subscribes to nothing
  }

  /** @type {Route} */
  async function route(name, args, blobs) {
    if (name === "send" || name.startsWith("files.") || name === "stop") {
      const byName = args.workspace && !args.byId && !Current.inTerminal(args) && !Current.exists(args);
      if (byName) args = { ...args, workspace: (await findSession(args.workspace)) ?? args.workspace };
    }
    if (!Current.inTerminal(args)) {
      if (name === "subscribe") turn(false);
      return Bridge.call(name, args, blobs);
    }
    if (OF_THE_TAB.test(name) && !(name === "set" && "mode" in args.settings)) return forTheTab(name, args);
    if (name === "send") return sendLine({ ...args, id: crypto.randomUUID() }, blobs);
    await tried.promise;
    if (name === "subscribe" && Current.is(args)) turn(true);
    return Socket.call(name, args, blobs);
  }

  /** @type {Route} */
  async function forTheTab(name, args) {
    const answer = await Bridge.call(name, { ...args, ...Summaries.tabWhere() });
    if (name === "start") turn(true);
    if (name === "workspace.new" && answer.value.ok) await Current.show(Summaries.tabWhere());
    return answer;
  }

  /**
   * Sends a line until it is answered; its id keeps it from running twice. Until then the outbox has it, for the next page.
   * @param {SentLine} args @param {Uint8Array[]} [blobs]
   */
  async function sendLine(args, blobs) {
    const key = `sent ${args.id}`;
    Outbox.hold(key, () => ({ name: "sent", args }));
    sending.add(args.id);
    try {
      return await untilAnswered(args, blobs);
    } finally {
      Outbox.forget(key);
      sending.delete(args.id);
    }
  }

  /** @param {SentLine} args @param {Uint8Array[]} [blobs] */
  async function untilAnswered(args, blobs) {
    if (state !== "connected" && !args.recover) (unsent.add(args), tell());
    for (; ; await next.promise) {
      if (state !== "connected") continue; // or it could overtake those that wait
      unsent.delete(args);
      try {
        return await Socket.call("send", args, blobs);
      } catch (error) {
        if (Object(error).cause !== "offline") throw error;
      }
    }
  }

  /** Asks what became of a line that the last page sent. If it never arrived, it goes back to its prompt. @param {SentLine} args */
  async function recover(args) {
    const done = await sendLine({ ...args, recover: true }).then(({ value }) => value, App.Toast.fail);
    const { workspace, chat, line } = args; // a script may have named no chat
    if (chat && !done?.ok && !done?.kept) App.Drafts.giveBack({ workspace, chat }, line);
  }

  /** @type {Adapter} */
  function adapt(event) {
    const { workspace = "", chat = "" } = event;
    if (event.type === "question") questions.set(event.id, { workspace, chat });
    if (event.type === "answered") questions.delete(event.id);
    if (event.type === "preview") previews[event.state === "closed" ? "delete" : "add"](workspace);
    const adapted = Summaries.fromTerminal(event);
    if (event.type === "workspaces") queueMicrotask(listed);
    return adapted;
  }

  /** A connection counts from its first list. */
  function listed() {
    const [where, first] = [Current.where(), !state];
    const gone = Current.inTerminal(where) && !Current.exists({ workspace: where.workspace });
    if (gone && !first) Current.show(Summaries.tabWhere()).catch(App.Toast.fail);
    if (state === "connected" || !Socket.isOpen()) return;
    if (Current.inTerminal(where) && !gone && !first) Current.redraw().catch(App.Toast.fail);
    Outbox.resend(Current.inTerminal);
    change("connected");
    next.resolve();
    next = Promise.withResolvers();
  }

  function lost() {
    for (const [id, where] of questions) Bridge.publish({ type: "answered", seq: 0, ...where, id });
    const text = "the connection to the terminal program was lost";
    for (const workspace of previews)
      Bridge.publish({ type: "preview", seq: 0, workspace, path: "", state: "closed", text });
    if (Current.inTerminal())
      Bridge.publish({
        type: "lamp",
        seq: 0,
        ...Current.where(),
        state: "notready",
        usable: true,
        text: "The terminal program is out of reach.",
      });
    questions.clear();
    previews.clear();
    change(Summaries.sessions() ? "lost" : "refused");
  }

  /** @param {TerminalState} now */
  function change(now) {
    tried.resolve();
    if (state !== (state = now)) tell();
  }

  /** The session on screen is remembered for this tab, as the core remembers its own workspace. @param {Core.Ids} [where] */
  function remembered(where) {
    try {
      if (where) sessionStorage.setItem(SHOWN_KEY, JSON.stringify(where));
      return JSON.parse(sessionStorage.getItem(SHOWN_KEY) ?? "{}");
    } catch {
      return {};
    }
  }

  if (Socket.hasToken) {
    Bridge.reroute(route, Summaries.fromTab);
    Current.onChange(() => remembered(Current.where()));
    Bridge.on("restart", Socket.reconnect); // the views have dropped the terminal's questions and previews too
    // Other programs change a session's files, most likely while the user is in another window.
    addEventListener("focus", () => Current.inTerminal() && Socket.call("refresh", Current.where()).catch(() => {}));
  }

  return {
    /** Puts back on screen the session that was there before a reload. It is called before the core starts. */
    restore() {
      if (!Socket.hasToken) return;
      const where = remembered();
      if (Current.inTerminal(where)) Current.show(where).catch(App.Toast.fail);
    },
    /** It is called once the core has started, so that the start waits for nothing. */
    connect() {
      if (!Socket.hasToken) return;
      for (const entry of Outbox.list()) if (entry.name === "sent" && !sending.has(entry.args.id)) recover(entry.args);
      Socket.connect({ lost, adapt });
    },
    /** It is undefined until the first try to connect has ended. */
    state: () => state,
    /** The lines that wait for a connection. */
    unsent: () => (state === "connected" ? [] : [...unsent].map(({ line }) => line)),
    /** Listens for a change in either of those. @param {() => void} listener */
    onChange: (listener) => void listeners.push(listener),
  };
})();
