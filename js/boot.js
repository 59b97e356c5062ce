"use strict";

// Starts the core in a worker, and starts it again from the last save if it crashes.
(() => {
  const { Assets, Banner, Bridge, DatabasePlace, LocalPlace, Ownership, Started } = App;

  /** A core that dies this often within a minute is left dead: restarting it would only hide the cause. */
  const MAX_CRASHES = 3;
  const RELOAD = { label: "RELOAD", run: () => location.reload() };
  /** If something in the workspace is the cause, the others and /export backup are still within reach. */
  const RESCUE = {
    label: "OPEN AN EMPTY WORKSPACE",
    run: () => (history.replaceState("rescue", ""), location.reload()),
  };

  Bridge.provide("reload", () => location.reload());

  /** A page opened from disk can start a worker only from a blob. */
  async function launch() {
    const sources = await Promise.all([Assets.text("wasm_exec"), Assets.text("launch")]);
    const started = new Worker(URL.createObjectURL(new Blob(sources, { type: "text/javascript" })));
    // Both stores load while the core compiles.
    void DatabasePlace.connect().catch(() => {});
    LocalPlace.open();
    started.postMessage(await Assets.module("core"));
    return started;
  }

  /** Waits until this tab owns the store: at once, or when the user takes it over. */
  async function own() {
    if (await Ownership.acquire()) return;
    await new Promise((run) => {
      const text = "ButterCup is open in another tab. Only one tab at a time can save your work.";
      Banner.show(text, [{ label: "TAKE OVER", run: () => run(null) }]);
    });
    await Ownership.takeOver();
    Banner.hide();
  }

  async function run() {
    if (!App.built) throw new Error("This page is not built yet. Run make in its folder, then reload.");
    Assets.module("core").catch(() => {}); // compiles while the lock is asked for; launch reports a failure
    await own();
    /** @type {number[]} */
    let crashes = [];
    for (;;) {
      const exited = Bridge.attach(await launch());
      if (history.state === "rescue")
        await Bridge.command("storage.rescue").finally(() => history.replaceState(null, ""));
      await Bridge.command("start");
      Started.resolve();
      const reason = await exited;
      crashes = [...crashes.filter((time) => Date.now() - time < 60_000), Date.now()];
      if (crashes.length >= MAX_CRASHES)
        throw new Error(`The core keeps crashing (${reason.message}).`, { cause: "crash" });
      Bridge.publish({ type: "restart" });
      const text = `The core crashed (${reason.message}) and was restarted from the last save.`;
      Banner.show(text, [{ label: "OK", run: Banner.hide }]);
    }
  }

  /** @param {unknown} error */
  function giveUp(error) {
    const reason = error instanceof Error ? error : new Error(String(error));
    Bridge.close(reason);
    Bridge.publish({ type: "restart" });
    Bridge.publish({ type: "lamp", state: "notready", usable: false });
    Banner.show(reason.message, reason.cause === "crash" ? [RELOAD, RESCUE] : [RELOAD]);
    Started.reject(reason);
  }

  Ownership.onLost(() => giveUp(new Error("Another tab has taken over. Your work is there; reload to take it back.")));
  run().catch(giveUp);
})();
