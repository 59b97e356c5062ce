"use strict";
/* exported Standalone */

/**
 * What sandbox.Export puts in the file. Bytes are base64.
 * @typedef {object} Bundle
 * @property {string} entry
 * @property {Record<string, {html: string, libraries: string[]}>} pages linked pages by path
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
    /** @param {URL} url */
    function pageAt(url) {
      const path = Files.pathOf(url);
      const name = [path, `${path}index.html`, `${path}/index.html`].find((name) => Object.hasOwn(bundle.pages, name));
      return name ? bundle.pages[name] : undefined;
    }
    /** @param {string} to */
    function open(to) {
      const url = new URL(to);
      if (!Net.inWorkspace(to)) return location.assign(to);
      if (!pageAt(url)) return console.error(`${Files.pathOf(url)} is not in this file.`);
      if (to === Address.href()) return location.reload();
      location.assign(
        `${location.href.split(/[?#]/)[0]}?page=${encodeURIComponent(url.pathname + url.search)}${url.hash}`,
      );
    }

    const asked = new URL(new URLSearchParams(location.search).get("page") ?? bundle.entry, Net.WORKSPACE);
    const url = Net.inWorkspace(asked.href) && pageAt(asked) ? asked : new URL(bundle.entry);
    const files = bundle.files.map(({ path, type, data }) => ({
      ...{ path, type },
      bytes: Uint8Array.from(atob(data ?? ""), (character) => character.charCodeAt(0)),
    }));
    const launch = { address: url.href + location.hash, html: "", libraries: [], ...pageAt(url), files, guest };
    Site.write(launch, { open, back: () => History.prototype.back.call(history) }, () => Links.start(false));
  }

  return { start };
})();
