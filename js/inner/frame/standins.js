"use strict";
/* exported StandIns */

/** What an opaque origin lacks: storage and cookies. */
const StandIns = (() => {
  /** As sandbox.maxStorage in Go. */
  const QUOTA = 1_000_000;

  /** @param {string} area @param {Record<string, string>} saved @returns {Storage} */
  function makeStorage(area, saved) {
    const items = new Map(Object.entries(saved));
    let unsaved = false;
    function changed() {
      if (unsaved) return;
      unsaved = true;
      queueMicrotask(() => {
        unsaved = false;
        Host.tell({ kind: "storage", area, items: Object.fromEntries(items) });
      });
    }
    const methods = {
      key: (/** @type {number} */ index) => [...items.keys()][index] ?? null,
      getItem: (/** @type {unknown} */ key) => items.get(String(key)) ?? null,
      /** @param {unknown} name @param {unknown} value */
      setItem(name, value) {
        const [key, text] = [String(name), String(value)];
        if (items.get(key) === text) return;
        let size = key.length + text.length;
        for (const [other, kept] of items) size += other === key ? 0 : other.length + kept.length;
        if (size > QUOTA) throw new DOMException(`A preview stores ${QUOTA} characters at most.`, "QuotaExceededError");
        items.set(key, text);
        changed();
      },
      removeItem: (/** @type {unknown} */ key) => void (items.delete(String(key)) && changed()),
      clear: () => (items.clear(), changed()),
    };
    return new Proxy(Object.create(Object.assign(Object.create(Storage.prototype), methods)), {
      get: (target, key) => (key === "length" ? items.size : key in target ? target[key] : items.get(String(key))),
      set: (_, key, value) => (methods.setItem(key, value), true),
      has: (target, key) => key in target || items.has(String(key)),
      deleteProperty: (_, key) => (methods.removeItem(key), true),
      ownKeys: () => [...items.keys()],
      getOwnPropertyDescriptor: (_, key) =>
        items.has(String(key))
          ? { value: items.get(String(key)), writable: true, enumerable: true, configurable: true }
          : undefined,
    });
  }

  /** @param {Storage} jar */
  function standInForCookies(jar) {
    Object.defineProperty(document, "cookie", {
      get: () =>
        Object.entries(jar)
          .map((pair) => pair.join("="))
          .join("; "),
      set(/** @type {string} */ cookie) {
        const [, name = "", value = ""] = /^\s*([^=;]*)=([^;]*)/.exec(cookie) ?? [];
        const expires = Date.parse(/;\s*expires=([^;]*)/i.exec(cookie)?.[1] ?? "");
        if (expires < Date.now() || /;\s*max-age=(-|0)/i.test(cookie)) jar.removeItem(name);
        else jar.setItem(name, value);
      },
    });
  }

  /** @param {Record<string, Record<string, string> | undefined>} saved each area's contents */
  function start(saved) {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, { value: makeStorage(area, saved[area] ?? {}), configurable: true });
    }
    standInForCookies(makeStorage("cookies", saved.cookies ?? {}));
  }

  return { start };
})();
