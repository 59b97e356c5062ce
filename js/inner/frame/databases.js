"use strict";
/* exported Databases */

/**
 * @typedef {object} SavedStore
 * @property {string} name
 * @property {IDBObjectStoreParameters} options
 * @property {[string, string | string[], IDBIndexParameters][]} indexes
 * @property {IDBValidKey[]} keys
 * @property {unknown[]} values
 * @property {number} [counter] the last key that it generated
 */

/** IndexedDB, by js/vendor/indexeddb.mjs. After each change, all of it goes to the host as one area of storage. */
const Databases = (() => {
  /** As sandbox.maxStorage in Go. */
  const MAX_BYTES = 3_000_000;
  const NAMED = /indexedDB/;
  const INLINE_SCRIPT = /src="data:text\/javascript[^,"]*;base64,([^"]*)"/g;
  /** @type {Record<string, string> | undefined} Each database as text, by name. Unset in an exported file. */
  let saved;
  /** @type {Promise<void> | undefined} */
  let installed;
  let [changed, saving, lastWarning] = [false, false, ""];

  const devalue = () => Reflect.get(window, "buttercupDevalue");
  /** The library has no public way to a store's counter. @param {IDBObjectStore} store */
  const generatorOf = (store) => Reflect.get(store, "_rawObjectStore").keyGenerator;

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** A blob's bytes cannot be had at once, so a first pass finds the blobs. @param {unknown} value */
  async function encode(value) {
    const blobs = new Map();
    const text = devalue().stringify(value, {
      Blob: (/** @type {unknown} */ v) => v instanceof Blob && blobs.set(v, 0).size,
    });
    if (blobs.size === 0) return text;
    for (const blob of blobs.keys())
      blobs.set(blob, [await blob.arrayBuffer(), blob.type, blob.name, blob.lastModified]);
    return devalue().stringify(value, { Blob: (/** @type {unknown} */ v) => blobs.get(v) });
  }

  /** @param {string} text */
  const decode = (text) =>
    devalue().parse(text, {
      Blob: (/** @type {any[]} */ [bytes, type, name, lastModified]) =>
        name === undefined ? new Blob([bytes], { type }) : new File([bytes], name, { type, lastModified }),
    });

  /** @param {IDBObjectStore} store @returns {Promise<SavedStore>} */
  async function readStore(store) {
    const { name, keyPath, autoIncrement } = store;
    /** @type {SavedStore["indexes"]} */
    const indexes = [...store.indexNames].map((name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return [name, keyPath, { unique, multiEntry }];
    });
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    return { name, options: { keyPath, autoIncrement }, indexes, keys, values, counter: generatorOf(store)?.num };
  }

  /** @param {string} name @returns {Promise<string>} "" for one that has been deleted meanwhile */
  async function read(name) {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await result(opening).catch(() => null);
    if (!database) return "";
    const names = [...database.objectStoreNames];
    const transaction = names.length > 0 ? database.transaction(names) : null;
    database.close(); // It lets the transaction finish, and blocks no upgrade of the page's.
    const stores = transaction ? await Promise.all(names.map((name) => readStore(transaction.objectStore(name)))) : [];
    return encode({ version: database.version, stores });
  }

  /** @param {[name: string, text: string]} entry */
  async function restore([name, text]) {
    /** @type {{version: number, stores: SavedStore[]}} */
    const { version, stores } = decode(text);
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, options, indexes, keys, values, counter } of stores) {
        const store = opening.result.createObjectStore(name, options);
        for (const index of indexes) store.createIndex(...index);
        values.forEach((value, i) => store.put(value, store.keyPath === null ? keys[i] : undefined));
        if (counter) generatorOf(store).num = counter;
      }
    };
    (await result(opening)).close();
  }

  /** @param {string} what @param {unknown} error */
  function warn(what, error) {
    const text = `${what}: ${error instanceof Error ? error.message : error}`;
    if (text !== lastWarning) Host.tell({ kind: "warn", text: (lastWarning = text) });
  }

  async function save() {
    const databases = await indexedDB.databases();
    const entries = await Promise.all(databases.map(async ({ name = "" }) => [name, await read(name)]));
    if (new Blob(entries.flat()).size > MAX_BYTES) throw new Error("a preview keeps 3 MB of it at most");
    Host.tell({ kind: "storage", area: "indexedDB", items: Object.fromEntries(entries.filter(([, text]) => text)) });
  }

  async function saveChanges() {
    changed = true;
    if (saving) return;
    for (saving = true; changed;) {
      changed = false;
      await Host.track(save()).catch((error) =>
        warn("the latest changes to IndexedDB will be gone after a reload", error),
      );
    }
    saving = false;
  }

  async function install() {
    new Function(`${(await Host.ask("indexedDB")).value}\n//# sourceURL=buttercup`)();
    for (const entry of Object.entries(saved ?? {})) {
      await restore(entry).catch((error) => warn(`the stored database ${entry[0]} could not be read`, error));
    }
    Patch.method(IDBTransaction.prototype, "dispatchEvent", (transaction, [event], real) => {
      if (event.type === "complete" && transaction.mode !== "readonly") saveChanges();
      return real(event);
    });
    Patch.method(indexedDB, "deleteDatabase", (_factory, args, real) => {
      const request = real(...args);
      request.addEventListener("success", saveChanges);
      return request;
    });
  }

  /** Resolves once this code, which is about to run, has IndexedDB if it names it. @param {string[]} scripts */
  async function provideFor(...scripts) {
    if (!saved || !scripts.some((code) => NAMED.test(code))) return;
    await (installed ??= install().catch((error) => warn("IndexedDB could not be loaded", error)));
  }

  /** @param {Launch} launch @param {Record<string, string>} stored */
  function start({ html, libraries }, stored = {}) {
    saved = stored;
    return provideFor(html, ...libraries, ...Array.from(html.matchAll(INLINE_SCRIPT), ([, code]) => fromBase64(code)));
  }

  /** A page's own data: URL may be malformed, and then does not run. @param {string} code */
  function fromBase64(code) {
    try {
      return atob(code);
    } catch {
      return "";
    }
  }

  return { start, provideFor };
})();
