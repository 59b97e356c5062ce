"use strict";

/**
 * What the browser holds of a model, under `model:<name>`. Its parts lie under `model:<name>/<number>`.
 * @typedef {{size: number, have: number, parts: number, tag: string}} KeptModel
 */

/** The model files of provider `tab`: those picked from disk, and those in the cache. app/tabmodel decides on them. */
App.ModelFiles = (() => {
  const { Bridge, DatabasePlace } = App;

  const PREFIX = "model:";
  /** An interrupted download goes on from its last whole part. */
  const PART = 8 << 20;
  /** @type {Map<string, File>} These last until the page is closed. */
  const picked = new Map();

  /** No file's name holds a slash. @param {string} name @param {number} part */
  const partKey = (name, part) => `${PREFIX}${name}/${part}`;
  /** @param {string} name @returns {Promise<KeptModel | undefined>} */
  const kept = (name) => DatabasePlace.cacheGet(PREFIX + name);

  /** @param {string} name */
  async function remove(name) {
    const keys = await DatabasePlace.cacheKeys(PREFIX + name);
    await DatabasePlace.cacheDelete(keys.filter((key) => key.split("/")[0] === PREFIX + name));
  }

  /** @param {string} name @returns {Promise<Blob>} */
  async function open(name) {
    const file = picked.get(name);
    if (file) return file;
    const length = (await kept(name))?.parts ?? 0;
    return new Blob(await Promise.all(Array.from({ length }, (_, n) => DatabasePlace.cacheGet(partKey(name, n)))));
  }

  async function list() {
    const keys = await DatabasePlace.cacheKeys(PREFIX).catch(() => []); // a picked file needs no database
    const names = keys.filter((key) => !key.includes("/")).map((key) => key.slice(PREFIX.length));
    const all = [...new Set([...picked.keys(), ...names])].map(async (name) => {
      const [file, record] = [picked.get(name), names.includes(name) ? await kept(name) : undefined];
      const version = file ? `${file.size} ${file.lastModified}` : `${record?.size} ${record?.tag}`;
      // Two tunings of one model often have the same name and size.
      const have = !file || record?.tag === String(file.lastModified) ? (record?.have ?? 0) : 0;
      return { name, version, size: file?.size ?? record?.size, picked: Boolean(file), have };
    });
    return Promise.all(all);
  }

  /**
   * Asks for what is missing of a download, or for all of it if the server's file is another by now.
   * @param {string} url @param {KeptModel | undefined} before @param {AbortSignal} signal
   * @returns {Promise<{record: KeptModel, body: ReadableStream<Uint8Array<ArrayBuffer>>}>}
   */
  async function request(url, before, signal) {
    /** @type {HeadersInit} */
    const headers = before ? { Range: `bytes=${before.have}-` } : {};
    const response = await fetch(url, { headers, signal, credentials: "omit", cache: "no-store" });
    if (!response.body || (!response.ok && response.status !== 416)) {
      throw new Error(`${new URL(url).host} answered with status ${response.status}`);
    }
    const [length, tag] = [Number(response.headers.get("Content-Length")), response.headers.get("ETag") ?? ""];
    if (response.status === 200) return { record: { size: length, have: 0, parts: 0, tag }, body: response.body };
    if (!before) throw new Error(`${new URL(url).host} sent only a part of the file`);
    if (before.have + length === before.size && before.tag === tag) return { record: before, body: response.body };
    await response.body.cancel();
    return request(url, undefined, signal);
  }

  /**
   * Copies a download, or without an address the picked file, into the cache.
   * @param {{name: string, url: string}} args @param {CallContext} context
   */
  async function copy({ name, url }, { signal, ask }) {
    const file = picked.get(name);
    const { record, body } =
      file && !url
        ? { record: { size: file.size, have: 0, parts: 0, tag: String(file.lastModified) }, body: file.stream() }
        : await request(url, await kept(name), signal);
    /** @type {Uint8Array<ArrayBuffer>[]} */
    let gathered = [];
    let received = record.have;
    async function keepPart() {
      // A save that needs the room empties the cache.
      if (record.parts && !(await kept(name))) throw new Error("the browser's storage was needed for your work");
      const key = partKey(name, record.parts++);
      record.have = received;
      await DatabasePlace.cachePut({ [key]: new Blob(gathered), [PREFIX + name]: record });
      gathered = [];
      await ask("progress", record);
    }
    const write = async (/** @type {Uint8Array<ArrayBuffer>} */ bytes) => {
      gathered.push(bytes);
      if ((received += bytes.length) > record.size) throw new Error("the file is longer than was announced");
      if (received - record.have >= PART || received === record.size) await keepPart();
    };
    async function start() {
      await ask("progress", record);
      if (!record.parts) await remove(name);
    }
    await body.pipeTo(new WritableStream({ start, write }), { signal });
    if (record.have < record.size) throw new Error("the connection ended early");
  }

  Bridge.provide("tab.files", async () => ({ value: await list() }));
  Bridge.provide("tab.copy", copy);
  Bridge.provide("tab.remove", (name) => (picked.delete(name), remove(name)));

  return { open, pick: (/** @type {File} */ file) => void picked.set(file.name, file) };
})();
