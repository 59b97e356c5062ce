"use strict";

/**
 * One of the browser's stores. What goes where is decided in wasm/internal/storage/store/page.go.
 * @typedef {object} Place
 * @property {() => string | Promise<string>} root
 * @property {() => string[] | Promise<string[]>} list
 * @property {(ids: string[]) => Uint8Array[] | Promise<Uint8Array[]>} read gives no bytes for an object that is missing
 * @property {(save: Save, objects: Uint8Array[]) => boolean | Promise<boolean>} write reports whether all of it fitted
 * @property {(ids: string[]) => void | Promise<void>} remove
 */

/** @typedef {{ids: string[], root: string, frees: boolean, urgent: number, optional: boolean}} Save see placeCall in place.go */

// Offers the core the browser's two stores.
(() => {
  const { Bridge, DatabasePlace, LocalPlace, Outbox } = App;

  /** @type {Record<string, Place>} */
  const places = { local: LocalPlace, database: DatabasePlace };
  const has = { local: false, database: false };
  const NO_SPACE = { used: 0, capacity: 0 };
  let askedToPersist = false;

  /** Firefox puts this question to the user, so it waits until there is something to keep. */
  function persist() {
    if (!askedToPersist) navigator.storage?.persist().catch(() => {});
    askedToPersist = true;
  }

  // Chromium refuses most sites, and agrees once the app is installed.
  addEventListener("appinstalled", () => ((askedToPersist = false), persist()));

  Bridge.provide("storage.open", async () => {
    const database = await DatabasePlace.open();
    Object.assign(has, { local: LocalPlace.open(), database: database === true });
    return { value: { ...has, newer: database === "newer" } };
  });

  Bridge.provide("storage.closed", DatabasePlace.closed);
  Bridge.provide("storage.root", async ({ place }) => ({ value: await places[place].root() }));
  Bridge.provide("storage.list", async ({ place }) => ({ value: await places[place].list() }));
  Bridge.provide("storage.remove", ({ place, ids }) => places[place].remove(ids ?? []));

  Bridge.provide("storage.read", async ({ place, ids }) => {
    const objects = await places[place].read(ids);
    const sizes = objects.map((object) => object.length);
    const joined = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
    let at = 0;
    for (const object of objects) joined.set(object, (at += object.length) - object.length);
    return { value: sizes, blobs: [joined] };
  });

  /** The save stands whatever comes of its copy. Reports whether localStorage had been emptied. @type {Place["write"]} */
  async function copyToLocal(save, objects) {
    try {
      const before = LocalPlace.root();
      await LocalPlace.write(save, objects);
      return !before && LocalPlace.root() !== "";
    } catch {
      return false;
    }
  }

  Bridge.provide("storage.write", async (call, { blobs }) => {
    const { place, ids = [], sizes = [], root = "", frees = false, urgent = 0, optional = false, small = 0 } = call;
    let at = 0;
    const objects = sizes.map((/** @type {number} */ size) => blobs[0].subarray(at, (at += size)));
    persist();
    const localEmpty = place === "local" && !LocalPlace.root();
    const fits = await places[place].write({ ids, root, frees, urgent, optional }, objects);
    if (!fits) return { value: { fits } };
    const copy = { ids: ids.slice(0, small), root, frees: false, urgent, optional: true };
    const anew = call.copy ? await copyToLocal(copy, objects) : localEmpty;
    return { value: { fits, anew: (root !== "" && DatabasePlace.wasEmpty()) || anew } };
  });

  Bridge.provide("storage.erase", async () => {
    if (has.database) await DatabasePlace.erase();
    if (has.local) LocalPlace.erase();
    Outbox.erase();
  });

  Bridge.provide("storage.usage", async () => ({
    value: {
      local: has.local ? LocalPlace.usage() : NO_SPACE,
      database: has.database ? await DatabasePlace.usage() : NO_SPACE,
      persistent: (await navigator.storage?.persisted().catch(() => false)) ?? false,
    },
  }));

  Bridge.provide("storage.legacy", (key) => ({ value: has.local ? localStorage.getItem(key) : "" }));
  Bridge.provide("storage.secrets", () => ({ value: LocalPlace.secrets() }));
  Bridge.provide("storage.setSecrets", (text) => ({ value: LocalPlace.setSecrets(text) }));

  Bridge.provide("storage.cachePut", (key, { blobs }) => DatabasePlace.cachePut({ [key]: blobs[0] }));
  Bridge.provide("storage.cacheClear", () => DatabasePlace.cacheClear());
  Bridge.provide("storage.cacheGet", async (key) => {
    const data = await DatabasePlace.cacheGet(key);
    return { blobs: data ? [data] : [] };
  });
})();
