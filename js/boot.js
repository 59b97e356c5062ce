"use strict";

// Starts the core in a worker, and starts it again from the last save if it crashes.
(() => {
  const { Api, Banner, Bridge, Current, Early, LastChat, Outbox, Ownership, Sessions, Socket } = App;

  /** A core that dies this often within a minute is left dead: restarting it would only hide the cause. */
  const MAX_CRASHES = 3;
  const RELOAD = { label: "RELOAD", run: () => location.reload() };
  /** If something in the workspace is the cause, the others and /export backup are still within reach. */
  const RESCUE = {
    label: "OPEN AN EMPTY WORKSPACE",
    run: () => (history.replaceState("rescue", ""), location.reload()),
  };

  Bridge.provide("reload", () => location.reload());

  /** Waits until this tab owns the store: at once, or when the user takes it over. */
  async function own() {
    if (await Ownership.acquire()) return;
    LastChat.drop(); // the other tab may change it
    await new Promise((run) => {
      const text = "ButterCup is open in another tab. Only one tab at a time can save your work.";
      Banner.block(text, [{ label: "TAKE OVER", run: () => run(null) }]);
    });
    await Ownership.takeOver();
    Banner.hide();
    App.Dom.id("prompt").focus();
  }

  /** After a crash the screen stays where it was, unless that chat had not been saved. */
  async function start() {
    const nowhere = { workspace: "", chat: "" };
    const rescue = history.state === "rescue";
    await Outbox.replay({ skip: rescue }); // it would open the workspace that crashes the core
    if (rescue) await Bridge.command("storage.rescue", nowhere).finally(() => history.replaceState(null, ""));
    const where = Current.where();
    await Bridge.command("start", where).catch((error) => {
      if (!where.workspace || error.cause === "crash") throw error;
      return Bridge.command("start", nowhere);
    });
  }

  async function run() {
    if (!App.built) throw new Error("This page is not built yet. Run make in its folder, then reload.");
    await own();
    if (history.state !== "rescue") Sessions.restore();
    /** @type {number[]} */
    let crashes = [];
    for (;;) {
      const exited = Bridge.attach(await Early.launch());
      await start();
      if (crashes.length === 0) Sessions.connect();
      Api.started.resolve();
      Early.keepCore();
      const reason = await exited;
      crashes = [...crashes.filter((time) => Date.now() - time < 60_000), Date.now()];
      if (crashes.length >= MAX_CRASHES)
        throw new Error(`The core keeps crashing (${reason.message}).`, { cause: "crash" });
      Bridge.publish({ type: "restart", seq: 0 });
      const text = `The core crashed (${reason.message}) and was restarted from the last save.`;
      Banner.show(text, [{ label: "OK", run: Banner.hide }]);
    }
  }

  /** @param {unknown} error */
  function giveUp(error) {
    const reason = error instanceof Error ? error : new Error(String(error));
    Bridge.close(reason);
    Socket.close();
    LastChat.drop();
    Bridge.publish({ type: "restart", seq: 0 });
    Bridge.publish({ type: "lamp", seq: 0, state: "notready", usable: false });
    Banner.show(reason.message, reason.cause === "crash" ? [RELOAD, RESCUE] : [RELOAD]);
    Api.started.reject(reason);
  }

  Ownership.onLost(() => {
    const reason = new Error("Another tab has taken over. Your work is there; reload to take it back.");
    giveUp(reason);
    Outbox.write();
    Banner.block(reason.message, [RELOAD]);
  });
  if (!App.Mcp.endSignIn()) run().catch(giveUp);
})();
