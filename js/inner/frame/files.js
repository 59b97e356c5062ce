"use strict";
/* exported Files */

/** @typedef {{path: string, type: string, bytes: Uint8Array<ArrayBuffer>}} Shipped A file that came with the page. */

/**
 * Workspace files as blob URLs. Pictures, sounds and fonts come with the page, so that
 * `img.src = "a.png"` takes effect at once, as code expects; anything else is fetched.
 */
const Files = (() => {
  const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)|@import\s*["']([^"']*)["']/g;
  /** What a missing file becomes: it fails to load, at once and without a request. */
  const BROKEN = "blob:null/missing";

  /** @type {Map<string, Shipped>} */
  const shipped = new Map();
  /** @type {Map<string, string>} blob URLs by path */
  const made = new Map();
  /** The folder that "/" stands for. */
  let site = ".";

  /** The workspace URL that a reference names, if it names one. @param {unknown} reference */
  function locate(reference, base = Address.href()) {
    const text = String(reference).trim();
    if (text === "" || /^(#|data:|blob:)/.test(text)) return null;
    const url = URL.parse(text, base);
    return url && Net.inWorkspace(url.href) ? url : null;
  }

  /** @param {URL} url */
  function pathOf(url) {
    try {
      return decodeURIComponent(url.pathname.slice(1));
    } catch {
      return url.pathname.slice(1);
    }
  }

  /** The site's own files come first, as in sandbox.visit. @param {URL} url */
  function shippedAt(url) {
    const path = pathOf(url);
    const inSite = site === "." ? [] : [`${site}/${path}`, `${site}/public/${path}`];
    return shipped.get([...inSite, path, `public/${path}`].find((name) => shipped.has(name)) ?? path);
  }

  /** The blob URL of a file that is already here. @param {URL} url */
  function ready(url) {
    const path = pathOf(url);
    const file = shippedAt(url);
    if (file && !made.has(path)) made.set(path, URL.createObjectURL(new Blob([file.bytes], { type: file.type })));
    return made.has(path) ? made.get(path) + url.hash : null;
  }

  /** @param {URL} url @returns {Promise<string>} */
  async function load(url) {
    if (!ready(url)) {
      const response = await fetch(url);
      if (!response.ok) return BROKEN;
      made.set(pathOf(url), URL.createObjectURL(await response.blob()));
    }
    return ready(url) ?? BROKEN;
  }

  /** A style sheet's blob URL. @param {URL} url @param {string[]} importers */
  async function loadSheet(url, importers = []) {
    if (importers.includes(url.href)) return "data:text/css,";
    const response = await fetch(url);
    if (!response.ok) return BROKEN;
    const css = await loadCss(await response.text(), url.href, [...importers, url.href]);
    return URL.createObjectURL(new Blob([css], { type: "text/css;charset=utf-8" }));
  }

  /** A script's blob URL; a module is linked first. @param {URL} url @param {boolean} isModule */
  async function loadScript(url, isModule) {
    try {
      const { blobs = [] } = await Host.ask("script", { url: url.href, module: isModule });
      const script = new Blob(blobs, { type: "text/javascript;charset=utf-8" });
      await Databases.provideFor(await script.text());
      return URL.createObjectURL(script);
    } catch {
      return BROKEN; // The host has reported why.
    }
  }

  /** @param {string} css @param {(url: URL) => string | null | undefined} resolve */
  function rewrite(css, resolve, base = Address.href()) {
    return css.replace(CSS_URL, (whole, double, single, bare, imported) => {
      const url = locate(double ?? single ?? bare ?? imported, base);
      const blob = url && resolve(url);
      return blob ? `${imported ? "@import " : ""}url("${blob}")` : whole;
    });
  }

  /** The workspace files that CSS still names. @param {string} css */
  function namedIn(css, base = Address.href()) {
    /** @type {URL[]} */
    const urls = [];
    rewrite(css, (url) => void urls.push(url), base);
    return urls;
  }

  /** @param {string} css @param {string[]} importers @returns {Promise<string>} */
  async function loadCss(css, base = Address.href(), importers = []) {
    const blobs = new Map();
    for (const url of namedIn(css, base)) {
      blobs.set(url.href, await (url.pathname.endsWith(".css") ? loadSheet(url, importers) : load(url)));
    }
    return rewrite(css, (url) => blobs.get(url.href), base);
  }

  return {
    /** @param {Shipped[]} files */
    ship(files, folder = ".") {
      site = folder;
      for (const file of files) shipped.set(file.path, file);
    },
    shipped: shippedAt,
    /** CSS with the files that are already here put in. @param {string} css */
    readyCss: (css) => rewrite(css, (url) => (url.pathname.endsWith(".css") ? null : ready(url))),
    ...{ locate, pathOf, ready, load, loadSheet, loadScript, loadCss, namedIn },
  };
})();
