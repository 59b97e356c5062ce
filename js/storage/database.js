"use strict";

/** IndexedDB as a place for objects, and as a cache of downloads. */
App.DatabasePlace = (() => {
  const { Ownership } = App;

  const NAME = "bc:store";
  const TABLES = ["meta", "objects", "cache"];
  /** This tab's mark, which it leaves on opening the database. */
  const mark = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @type {Promise<IDBDatabase> | null} */
  let connection = null;
  /** The bytes that a filler holds, for a save that deletes to use when the database is full. */
  const RESERVE = 1 << 18;
  const REQUESTS_AT_ONCE = 250;
  let reserved = false;
  /** Whether a save has found no root since wasEmpty was last called. */
  let empty = false;
  /** @type {PromiseWithResolvers<void>} */
  let closing = Promise.withResolvers();

  /** The browser may close a connection, as when site data is cleared; the next use then opens another. */
  function connect() {
    connection ??= new Promise((/** @type {(db: IDBDatabase) => void} */ resolve, reject) => {
      const request = indexedDB.open(NAME, 1);
      request.onupgradeneeded = () => TABLES.forEach((table) => request.result.createObjectStore(table));
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        const db = request.result;
        db.onclose = db.onversionchange = () => {
          db.close();
          closing.resolve();
          [connection, reserved, closing] = [null, false, Promise.withResolvers()];
        };
        resolve(db);
      };
    }).catch((error) => {
      connection = null;
      throw error;
    });
    return connection;
  }

  /**
   * Runs one transaction, and resolves to what work returned once it has completed.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(tables: Record<string, IDBObjectStore>) => T} work
   * @returns {Promise<T>}
   */
  async function transact(mode, work) {
    const transaction = (await connect()).transaction(TABLES, mode);
    return new Promise((resolve, reject) => {
      try {
        const result = work(Object.fromEntries(TABLES.map((table) => [table, transaction.objectStore(table)])));
        transaction.oncomplete = () => resolve(result);
        transaction.onabort = () => reject(transaction.error ?? new Error("IndexedDB gave the transaction up"));
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }

  /**
   * Writes only if no other tab has opened the database since this one did. The lock
   * alone is not enough: a tab hears late that it has lost it, above all a frozen one.
   * @param {(tables: Record<string, IDBObjectStore>) => void} work
   */
  function change(work) {
    return transact("readwrite", (tables) => {
      Ownership.check();
      const owner = tables.meta.get("owner");
      owner.onsuccess = () => {
        if ((owner.result ?? mark) === mark) return;
        owner.transaction?.abort();
        Ownership.lose();
      };
      work(tables);
    });
  }

  /** Reports whether a change fitted. @param {Parameters<typeof change>[0]} work */
  async function fits(work) {
    try {
      await change(work);
      return true;
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
      throw error;
    }
  }

  /**
   * Makes a request for each id, some at a time: ten thousand at once would hold the page. They stay one transaction.
   * @param {string[]} ids
   * @param {(id: string, index: number) => IDBRequest} request
   * @param {IDBRequest[]} made
   * @returns {IDBRequest[]} all of them, once the transaction is complete
   */
  function requestEach(ids, request, made = []) {
    const from = made.length;
    for (const id of ids.slice(from, from + REQUESTS_AT_ONCE)) made.push(request(id, made.length));
    if (made.length < ids.length) made[from].onsuccess = () => requestEach(ids, request, made);
    return made;
  }

  /** Random, because the browser compresses what it stores. */
  function filler() {
    return Array.from({ length: RESERVE >> 16 }, () => crypto.getRandomValues(new Uint8Array(1 << 16)));
  }

  /** @type {Place["write"]} */
  async function write({ ids, root, frees }, data) {
    const save = () =>
      fits(({ meta, objects }) => {
        requestEach(ids, (id, i) => objects.put(data[i].slice(), id)); // a view would be stored with its whole buffer
        if (!root) return;
        const roots = meta.count("root");
        roots.onsuccess = () => (empty ||= roots.result === 0);
        meta.put(root, "root");
      });
    reserved ||= await fits(({ meta }) => meta.put(filler(), "reserve"));
    if (!frees) return reserved && save();
    if (await save()) return true;
    reserved = false;
    return (await fits(({ meta }) => meta.delete("reserve"))) && save();
  }

  /** Reports whether this browser has the place. */
  async function open() {
    try {
      await connect();
    } catch (error) {
      if (error instanceof DOMException && error.name === "VersionError") return "newer";
      return false;
    }
    try {
      const fillers = await transact("readwrite", ({ meta }) => (meta.put(mark, "owner"), meta.count("reserve")));
      reserved = fillers.result > 0;
    } catch {
      // A full database can still be read and emptied, but the last tab's mark would bar this one.
      await transact("readwrite", ({ meta }) => meta.delete("owner")).catch(() => {});
    }
    return true;
  }

  return {
    /** For a worker that reads the cache itself. */
    CACHE: { database: NAME, table: "cache" },
    open,
    write,
    /** Settles when the browser next closes the connection, as it does to clear the database. */
    closed: () => closing.promise,
    wasEmpty() {
      const was = empty;
      empty = false;
      return was;
    },
    root: async () => String((await transact("readonly", ({ meta }) => meta.get("root"))).result ?? ""),
    list: async () => (await transact("readonly", ({ objects }) => objects.getAllKeys())).result.map(String),
    /** @param {string[]} ids */
    async read(ids) {
      const requests = await transact("readonly", ({ objects }) => requestEach(ids, (id) => objects.get(id)));
      return requests.map(({ result }) => (result instanceof Uint8Array ? result : new Uint8Array()));
    },
    /** @param {string[]} ids */
    remove: (ids) => change(({ objects }) => requestEach(ids, (id) => objects.delete(id))),
    erase: () => change((tables) => Object.values(tables).forEach((table) => table.clear())),
    async usage() {
      const { usage = 0, quota = 0, usageDetails } = (await navigator.storage?.estimate().catch(() => {})) ?? {};
      const offlineCopy = usageDetails?.caches ?? 0; // only Chromium tells it apart
      return { used: usage - offlineCopy, capacity: quota - offlineCopy };
    },
    /** The handle of a linked folder. @param {string} key @returns {Promise<FileSystemDirectoryHandle | undefined>} */
    folder: async (key) => (await transact("readonly", ({ meta }) => meta.get(`folder:${key}`))).result,
    /** @param {string} key @param {FileSystemDirectoryHandle | undefined} handle */
    setFolder: (key, handle) =>
      change(({ meta }) => (handle ? meta.put(handle, `folder:${key}`) : meta.delete(`folder:${key}`))),
    /** @param {string} key @returns {Promise<any>} */
    cacheGet: async (key) => (await transact("readonly", ({ cache }) => cache.get(key))).result,
    /** Stores all of the entries, or none. @param {Record<string, unknown>} entries */
    cachePut: (entries) =>
      change(({ cache }) => Object.entries(entries).forEach(([key, value]) => cache.put(value, key))),
    /** @param {string} prefix */
    async cacheKeys(prefix) {
      const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
      return (await transact("readonly", ({ cache }) => cache.getAllKeys(range))).result.map(String);
    },
    /** @param {string[]} keys */
    cacheDelete: (keys) => change(({ cache }) => keys.forEach((key) => cache.delete(key))),
    cacheClear: () => change(({ cache }) => cache.clear()),
  };
})();
