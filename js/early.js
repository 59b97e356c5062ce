"use strict";

/** What the start waits longest for, asked for while the rest of the page is still being read. */
App.Early = (() => {
  const { Assets, DatabasePlace } = App;

  /** Unpacking the core would be a quarter of each start, so the cache keeps it unpacked under this key. */
  const CORE = "core";
  /** Writing that holds up saves for a moment, so it keeps clear of the start. */
  const KEEP_AFTER_MS = 1000;

  const newWorker = async () => new Worker(await Assets.program("wasm_exec launch"));

  const compiled = Assets.compile("core", { ...DatabasePlace.CACHE, key: CORE, hash: App.coreHash });
  const lastChat = Promise.all([DatabasePlace.cacheGet("last chat"), DatabasePlace.root()]);
  const unused = [newWorker()];
  for (const promise of [compiled, lastChat, ...unused]) promise.catch(() => {}); // whoever awaits it gets the failure

  return {
    /** The stored copy of the last chat, and IndexedDB's root. */
    lastChat,
    /** Starts the core in a worker of its own. */
    async launch() {
      const worker = await (unused.pop() ?? newWorker());
      worker.postMessage((await compiled).module);
      return worker;
    },
    /** Stores the core for the next start, unless this one has read it from there. The page must own the store. */
    async keepCore() {
      const made = await compiled;
      const { bytes } = made;
      delete made.bytes;
      if (!bytes || !crypto.subtle) return; // an insecure origin could not check its hash
      setTimeout(() => DatabasePlace.cachePut({ [CORE]: new Blob([bytes]) }).catch(() => {}), KEEP_AFTER_MS);
    },
  };
})();
