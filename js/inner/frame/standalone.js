"use strict";
/* exported Standalone */

/**
 * What sandbox.Export puts in the file. Bytes are base64.
 * @typedef {object} Bundle
 * @property {string} entry the address at which it starts
 * @property {string} first the path of the page there
 * @property {Record<string, {html: string, libraries: string[], aliases: Record<string, string>}>} pages linked pages by path
 * @property {{path: string, type: string, data: string}[]} files
 * @property {Record<string, string>} modules linked modules by path, for workers
 */

/** An exported app: the file answers for the workspace itself, and its query says which page to show. */
const Standalone = (() => {
  const encoder = new TextEncoder();

  /** @param {Bundle} bundle @returns {Asker} */
  function answerer({ modules }) {
    return async (name, { url, module }) => {
      const address = new URL(url);
      const file = Net.inWorkspace(url) ? Files.shipped(address) : undefined;
      const linked = module && modules[Files.pathOf(address)];
      if (linked) return { blobs: [encoder.encode(linked)] };
      if (file) return { value: { status: 200, type: file.type }, blobs: [file.bytes] };
      const message = Net.inWorkspace(url)
        ? `${url} is not in this file.`
        : "The model is there only inside ButterCup.";
      if (name !== "fetch") throw new Error(message);
      const body = encoder.encode(JSON.stringify({ error: { message } }));
      return { value: { status: 404, type: "application/json" }, blobs: [body] };
    };
  }

  /** @param {Bundle} bundle @param {string} guest */
  function start(bundle, guest) {
    Host.connect({ ask: answerer(bundle), tell: ({ text }) => console.warn(text) });
    const pages = new Map(Object.entries(bundle.pages));
    /** The path of the page that a URL names, seen from another. @param {URL} url @param {string} from */
    function pageAt(url, from) {
      const path = Files.pathOf(url).replace(/\/$/, "");
      const names = [pages.get(from)?.aliases[path], path, path ? `${path}/index.html` : "index.html"];
      return Net.inWorkspace(url.href) ? names.find((name) => name && pages.has(name)) : undefined;
    }
    /** @param {string} to */
    function open(to) {
      const url = new URL(to);
      if (!Net.inWorkspace(to)) return location.assign(to);
      const file = pageAt(url, shown);
      if (to === Address.href()) return location.reload();
      if (!file) return console.error(`${Files.pathOf(url)} is not in this file.`);
      const query = new URLSearchParams({ page: url.pathname + url.search, file });
      location.assign(`${location.href.split(/[?#]/)[0]}?${query}${url.hash}`);
    }

    const query = new URLSearchParams(location.search);
    const asked = new URL(query.get("page") ?? bundle.entry, Net.WORKSPACE);
    const named = query.get("file") ?? pageAt(asked, "") ?? "";
    const url = Net.inWorkspace(asked.href) && pages.has(named) ? asked : new URL(bundle.entry);
    const shown = url === asked ? named : bundle.first;
    const { aliases, ...page } = bundle.pages[shown];
    const files = bundle.files.map(({ path, type, data }) => ({
      ...{ path, type },
      bytes: Uint8Array.from(atob(data ?? ""), (character) => character.charCodeAt(0)),
    }));
    const byPath = new Map(files.map((file) => [file.path, file]));
    for (const [alias, path] of Object.entries(aliases)) {
      const file = byPath.get(path);
      if (file) files.push({ ...file, path: alias });
      if (Object.hasOwn(bundle.modules, path)) bundle.modules[alias] = bundle.modules[path];
    }
    const launch = { address: url.href + location.hash, ...page, files, guest };
    Site.write(launch, { open, back: () => History.prototype.back.call(history) }, () => Links.start(false));
  }

  return { start };
})();
