"use strict";

/** localStorage as a place for objects. Every key starts with "bc:", and no other is touched. */
App.LocalPlace = (() => {
  const { Ownership, Slices } = App;

  const PREFIX = "bc:";
  const ROOT = "bc:root";
  const SECRETS = "bc:keys";
  const OUTBOX = "bc:outbox";
  const OBJECT = "bc:o:";
  /** A filler that holds room, which not even another page of this origin can then take. */
  const RESERVE = "bc:reserve";
  /** Its length in characters: whole, and the part that only the root and the keys may take. */
  const WHOLE = 1 << 18;
  const LAST = 1 << 15;
  /** Chromium's limit, in characters. Only the meter uses it. */
  const CAPACITY = 5 << 20;
  /** Packed characters start here, and so end below the surrogates, which not every browser stores intact. */
  const BASE = 0x100;

  /**
   * The limit is on characters, whatever their width, so each takes 15 bits.
   * The first says whether the last ends in a whole byte of padding.
   * @param {Uint8Array} bytes
   */
  function pack(bytes) {
    const count = Math.ceil((bytes.length * 8) / 15);
    const units = new Uint16Array(1 + count);
    units[0] = BASE + Math.floor((count * 15) / 8) - bytes.length;
    let [at, bits, held] = [1, 0, 0];
    for (let i = 0; i < bytes.length; i++) {
      held = (held << 8) | bytes[i];
      if ((bits += 8) >= 15) units[at++] = BASE + ((held >>> (bits -= 15)) & 0x7fff);
    }
    if (bits) units[at] = BASE + ((held << (15 - bits)) & 0x7fff);
    // Each string of a decoder's lies outside the script heap, and thousands of those make one long collection.
    return units.length < 2048
      ? Reflect.apply(String.fromCharCode, null, units)
      : new TextDecoder("utf-16le").decode(units);
  }

  /** Damaged text gives wrong bytes, which the core finds out by their hash. @param {string} text */
  function unpack(text) {
    const bytes = new Uint8Array(Math.max(Math.floor(((text.length - 1) * 15) / 8) - (text.charCodeAt(0) & 1), 0));
    let [at, bits, held] = [0, 0, 0];
    for (let i = 1; i < text.length; i++) {
      held = (held << 15) | ((text.charCodeAt(i) - BASE) & 0x7fff);
      for (bits += 15; bits >= 8 && at < bytes.length;) bytes[at++] = held >>> (bits -= 8);
    }
    return bytes;
  }

  /** Reports whether it fitted. @param {string} key @param {string} value */
  function set(key, value) {
    try {
      localStorage.setItem(key, value);
      return true;
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
      throw error;
    }
  }

  const reserved = () => localStorage.getItem(RESERVE)?.length ?? 0;
  /** @param {number} length */
  const reserve = (length) => reserved() >= length || set(RESERVE, " ".repeat(length));

  /** Sets a value, if need be by cutting the reserve down to a length. @param {string} key @param {string} value @param {number} floor */
  function setUsingReserve(key, value, floor) {
    return set(key, value) || (reserved() > floor && set(RESERVE, " ".repeat(floor)) && set(key, value));
  }

  /** @param {string} prefix */
  const keys = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));

  /** @type {Place["write"]} */
  async function write({ ids, root, frees, urgent, optional }, objects) {
    Ownership.check();
    const roomy = reserve(WHOLE);
    if (!roomy) reserve(LAST);
    /** @type {string[]} */
    const added = [];
    let [fits, saved] = [true, false];
    try {
      await Slices.each(ids, (id, i) => {
        Ownership.check();
        const [key, value] = [OBJECT + id, pack(objects[i])];
        const old = localStorage.getItem(key);
        fits = old === value || (frees || i < urgent ? setUsingReserve(key, value, LAST) : roomy && set(key, value));
        if (old === null) added.push(key);
        return fits;
      });
      Ownership.check();
      saved = (fits || optional) && (!root || setUsingReserve(ROOT, root, 0));
      return fits && saved;
    } finally {
      if (!saved) await remove(added);
    }
  }

  /** A tab that has lost the store leaves its garbage, since the new owner may have come to rely on it. @param {string[]} all keys */
  const remove = (all) => Slices.each(all, (key) => (Ownership.check(), localStorage.removeItem(key)));

  return {
    OUTBOX,
    pack,
    unpack,
    write,
    /** Reports whether this browser has the place. The first touch loads all of it. */
    open() {
      try {
        localStorage.getItem(ROOT);
        return true;
      } catch {
        return false;
      }
    },
    root: () => localStorage.getItem(ROOT) ?? "",
    /** A write in between may hide a name. That only keeps its garbage for longer, or has it copied again. */
    async list() {
      /** @type {string[]} */
      const names = [];
      await Slices.each(Array.from({ length: localStorage.length }), (_, index) => {
        const key = localStorage.key(index);
        if (key?.startsWith(OBJECT)) names.push(key.slice(OBJECT.length));
      });
      return names;
    },
    /** @param {string[]} ids */
    async read(ids) {
      /** @type {Uint8Array[]} */
      const objects = [];
      await Slices.each(ids, (id) => objects.push(unpack(localStorage.getItem(OBJECT + id) ?? "")));
      return objects;
    },
    /** @param {string[]} ids */
    remove: (ids) => remove(ids.map((id) => OBJECT + id)),
    erase() {
      Ownership.check();
      for (const key of [SECRETS, ROOT, ...keys(PREFIX)]) localStorage.removeItem(key);
    },
    /** In bytes of packed data, other pages' included. */
    usage() {
      let used = 0;
      for (const key of keys("")) if (key !== RESERVE) used += key.length + (localStorage.getItem(key)?.length ?? 0);
      return { used: Math.round((used * 15) / 8), capacity: ((CAPACITY - WHOLE) * 15) / 8 };
    },
    /** @returns {Record<string, OutboxEntry>} */
    outbox() {
      try {
        return JSON.parse(localStorage.getItem(OUTBOX) ?? "{}");
      } catch {
        return {};
      }
    },
    /** Reports whether it fitted. The old one goes either way: it would replace newer text. @param {Record<string, OutboxEntry>} entries */
    setOutbox(entries) {
      try {
        localStorage.removeItem(OUTBOX);
        return Object.keys(entries).length === 0 || setUsingReserve(OUTBOX, JSON.stringify(entries), LAST);
      } catch {
        return false;
      }
    },
    secrets: () => localStorage.getItem(SECRETS) ?? "",
    /** @param {string} text */
    setSecrets(text) {
      Ownership.check();
      return setUsingReserve(SECRETS, text, 0);
    },
  };
})();
