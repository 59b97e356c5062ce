"use strict";

/** @typedef {{module: WebAssembly.Module, bytes?: ArrayBuffer}} Compiled with its bytes, if they had to be unpacked */

/** @typedef {{database: string, table: string, key: string, hash: string}} StoredCopy a Blob in IndexedDB, and the SHA-256 that it must have */

/**
 * What the build packed for the page, unpacked on first use.
 *
 * A page opened from disk may not fetch a file beside it, but may load a script. So each asset is gzip, as text,
 * handed over by a classic script: a file under build/, or the tail of the single file.
 */
App.Assets = (() => {
  /** @type {Map<string, PromiseWithResolvers<() => string>>} */
  const arrivals = new Map();

  /** @param {string} name */
  function arrival(name) {
    const slot = arrivals.get(name) ?? Promise.withResolvers();
    arrivals.set(name, slot);
    return slot;
  }

  /**
   * Remembers a result by name. A failure is forgotten, so that the next use tries again.
   * @template T
   * @param {(name: string) => Promise<T>} make
   * @returns {(name: string) => Promise<T>}
   */
  function once(make) {
    /** @type {Map<string, Promise<T>>} */
    const made = new Map();
    return (name) => {
      const result = made.get(name) ?? make(name);
      made.set(name, result);
      result.catch(() => made.delete(name));
      return result;
    };
  }

  /** @param {string} code */
  const addressOf = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

  /** @param {string} address @returns {Promise<void>} */
  function load(address) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = address;
      script.onload = () => resolve();
      script.onerror = () => reject(new Error(`${address} could not be loaded. Run make, then reload.`));
      document.head.append(script);
      script.remove();
    });
  }

  /** @returns {Promise<unknown>} settles when the page's last byte has been read */
  async function parsed() {
    if (document.readyState !== "loading") return;
    return new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }

  const packed = once(async (name) => {
    const address = App.built?.[name];
    if (address === undefined) throw new Error(`This page was built without ${name}. Run make, then reload.`);
    const read = await Promise.race([arrival(name).promise, address ? load(address) : parsed()]);
    if (typeof read !== "function") throw new Error(`This page is cut short: ${name} is missing. Get it again.`);
    return /** @type {() => string} */ (read);
  });

  /**
   * It also runs in a worker, so it uses nothing from around it.
   * @param {string} text base64 or, if it starts with a digit, what scripts/base85.mjs writes
   */
  function inflate(text) {
    function fromBase85() {
      const words = new DataView(new ArrayBuffer(((text.length - 1) / 5) * 4));
      for (let at = 1, word = 0; word < words.byteLength; word += 4) {
        let value = 0;
        for (const end = at + 5; at < end; at++) {
          const code = text.charCodeAt(at);
          value = value * 85 + (code === 126 ? 60 : code) - 40;
        }
        words.setUint32(word, value);
      }
      return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
    }
    const gzip = new Response(/^\d/.test(text) ? fromBase85() : Uint8Array.fromBase64(text)).body;
    return new Response(gzip?.pipeThrough(new DecompressionStream("gzip")));
  }

  /** @param {string} name */
  const text = async (name) => inflate((await packed(name))()).text();

  /**
   * Runs in a worker, because the page is too busy at its start to pass the copy on.
   * @param {StoredCopy} copy
   * @returns {Promise<Blob>}
   */
  function readCopy({ database, table, key }) {
    return new Promise((resolve, reject) => {
      const opening = Object.assign(indexedDB.open(database), { onerror: reject });
      opening.onupgradeneeded = () => opening.transaction?.abort(); // the page makes the database
      opening.onsuccess = () => {
        const db = opening.result;
        if (db.objectStoreNames.contains(table)) {
          const reading = db.transaction(table).objectStore(table).get(key);
          Object.assign(reading, { onsuccess: () => resolve(reading.result), onerror: reject });
        } else reject(new Error(`there is no ${table}`));
        db.close();
      };
    });
  }

  /**
   * Runs in that worker too. It answers null if a copy is missing or is not the one wanted.
   * @param {{packed: string} | StoredCopy} source
   * @returns {Promise<Compiled | null>}
   */
  async function compileSource(source) {
    if ("packed" in source) {
      const bytes = await inflate(source.packed).arrayBuffer();
      return { module: await WebAssembly.compile(bytes), bytes };
    }
    try {
      const bytes = await (await readCopy(source)).arrayBuffer();
      const [module, digest] = await Promise.all([WebAssembly.compile(bytes), crypto.subtle.digest("SHA-256", bytes)]);
      return new Uint8Array(digest).toHex() === source.hash ? { module } : null;
    } catch {
      return null;
    }
  }

  const COMPILER = `${inflate} ${readCopy}
    onmessage = ({ data }) =>
      (${compileSource})(data).then((made) => postMessage(made, made?.bytes ? [made.bytes] : []), reportError);`;

  /**
   * A worker unpacks the megabytes, while the page is still being read or is in use.
   * @param {string} name
   * @param {StoredCopy} [copy] spares the unpacking
   * @returns {Promise<Compiled>}
   */
  async function compile(name, copy) {
    const address = addressOf(COMPILER);
    const worker = new Worker(address, { name: "compiler" });
    /** @type {Promise<never>} */
    const failed = new Promise((_, reject) => {
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`${name} could not be compiled: ${event.message || "its worker did not start"}`));
      };
    });
    /** @param {Parameters<typeof compileSource>[0]} source @returns {Promise<Compiled>} */
    function ask(source) {
      worker.postMessage(source);
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    }
    async function firstThatWorks() {
      return (copy && (await ask(copy))) || ask({ packed: (await packed(name))() });
    }
    return Promise.race([failed, firstThatWorks()]).finally(() => {
      worker.terminate();
      URL.revokeObjectURL(address);
    });
  }

  return {
    text,
    /** @param {string} name */
    blob: async (name) => inflate((await packed(name))()).blob(),
    /** Runs a script in the page, once. */
    script: once(async (name) => {
      const address = addressOf(await text(name));
      await load(address).finally(() => URL.revokeObjectURL(address));
    }),
    /**
     * Joins scripts, whose names spaces separate, and gives their address for a worker.
     * A page opened from disk can start one only from a blob.
     */
    program: once(async (names) => addressOf((await Promise.all(names.split(" ").map(text))).join("\n"))),
    /** Compiles a WebAssembly module, once. */
    module: once(async (name) => (await compile(name)).module),
    compile,
    /** Called by the build's scripts. @param {string} name @param {() => string} read gives the packed text */
    deliver: (name, read) => arrival(name).resolve(read),
  };
})();
