"use strict";
/* exported Workers */

/**
 * Web workers with their fetches relayed; pixi.js, for one, loads pictures in them.
 * Each starts as a classic worker, the only kind that an opaque origin may make, and then loads its script.
 */
const Workers = (() => {
  const IMPORT_CALL = /importScripts\(([^)]*)\)/g;
  /** A worker that computes from its first line is not waited for beyond this. */
  const START_MS = 2000;
  const STRING = /(["'`])(.*?)\1/g;
  /** @type {Map<string, Blob>} A script's URL is often revoked as soon as its worker is made. */
  const blobs = new Map();

  /**
   * Runs in the worker, from its text. Messages wait until the script is there to hear them.
   * @param {any} scope
   */
  function boot(scope) {
    /** @type {MessageEvent[]} */
    const held = [];
    /** @param {MessageEvent} event */
    async function hold(event) {
      event.stopImmediatePropagation();
      if (held.push(event) > 1) return;
      const { base, isModule } = event.data;
      Host.connect(Host.line(event.ports[0], async () => ({})));
      Watch.start();
      Net.start(() => base);
      scope.__location = new URL(base);
      try {
        const { script, imports } = (await Host.ask("worker")).value;
        const importScripts = scope.importScripts.bind(scope);
        /** @param {string} name */
        const imported = (name) => (imports[name] ? URL.createObjectURL(imports[name]) : name);
        scope.importScripts = (/** @type {string[]} */ ...names) => importScripts(...names.map(imported));
        await (isModule ? import(URL.createObjectURL(script)) : importScripts(URL.createObjectURL(script)));
      } catch (error) {
        reportError(error);
      }
      Host.ask("loaded");
      removeEventListener("message", hold);
      for (const { data, ports } of held.slice(1))
        dispatchEvent(new MessageEvent("message", { data, ports: [...ports] }));
    }
    addEventListener("message", hold);
  }

  /** @param {URL} url */
  async function fetchWhole(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.blob();
  }

  /** @param {URL} url @param {boolean} isModule */
  async function source(url, isModule) {
    const parts = Net.inWorkspace(url.href)
      ? (await Host.ask("script", { url: url.href, module: isModule })).blobs
      : [blobs.get(url.href) ?? (await fetchWhole(url))];
    return new Blob(parts, { type: "text/javascript" });
  }

  /** importScripts cannot wait, so what it names in so many words is fetched beforehand. @param {URL} url @param {boolean} isModule */
  async function gather(url, isModule) {
    const script = await source(url, isModule);
    /** @type {Record<string, Blob>} */
    const imports = {};
    for (const [, list] of isModule ? [] : (await script.text()).matchAll(IMPORT_CALL)) {
      for (const [, , name] of list.matchAll(STRING)) {
        const file = Files.locate(name, url.href);
        if (file) imports[name] = await source(file, false);
      }
    }
    return { value: { script, imports } };
  }

  /** @param {URL} url */
  const nameOf = (url) => (Net.inWorkspace(url.href) ? Files.pathOf(url) : Find.shorten(url.href));

  /** @param {string} guest the text of js/inner/guest */
  function start(guest) {
    const program = URL.createObjectURL(new Blob([`(() => {${guest}\n(${boot})(self)})()\n//# sourceURL=buttercup`]));
    Patch.method(URL, "createObjectURL", (_self, [blob], real) => {
      const url = real(blob);
      blobs.set(url, blob);
      return url;
    });
    Patch.method(URL, "revokeObjectURL", (_self, [url], real) => (blobs.delete(url), real(url)));

    window.Worker = new Proxy(Worker, {
      construct(Real, [to, options], Made) {
        const url = new URL(to, Address.href());
        const isModule = options?.type === "module";
        const gathered = Host.track(gather(url, isModule)).catch(({ message }) => {
          throw new Error(`the worker ${nameOf(url)} did not start: ${message}`);
        });
        const worker = Reflect.construct(Real, [program, { name: options?.name }], Made);
        const { port1, port2 } = new MessageChannel();
        // A report waits for the script to have run, so that it holds a failure to start.
        /** @type {PromiseWithResolvers<void>} */
        const loaded = Promise.withResolvers();
        Host.track(loaded.promise);
        gathered.catch(() => {}).then(() => setTimeout(loaded.resolve, START_MS));
        /** @type {Asker} */
        const serve = async (name, args, bytes) =>
          name === "worker" ? gathered : name === "loaded" ? (loaded.resolve(), {}) : Host.ask(name, args, bytes);
        Host.line(port1, serve, Host.tell);
        worker.postMessage({ base: Net.inWorkspace(url.href) ? url.href : Address.href(), isModule }, [port2]);
        worker.addEventListener("error", (/** @type {Event} */ event) => {
          // The worker has reported its own error, with the stack that this copy lacks.
          if (event instanceof ErrorEvent) return event.preventDefault();
          Host.tell({ kind: "error", text: `the worker ${nameOf(url)} did not start` });
          loaded.resolve();
        });
        return worker;
      },
    });
  }

  return { start };
})();
