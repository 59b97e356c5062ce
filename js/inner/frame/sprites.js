"use strict";
/* exported Sprites */

/** `<use href="icons.svg#a">`. A browser takes that only from the page's own origin, so the file is put into the page. */
const Sprites = (() => {
  const SVG = "http://www.w3.org/2000/svg";
  const XLINK = "http://www.w3.org/1999/xlink";
  /** @typedef {{svg: Element, prefix: string, copies: WeakMap<Node, Element>}} Sheet copies holds one for each tree */
  /** @type {Map<string, Promise<Sheet | null>>} by URL */
  const sheets = new Map();
  /** @type {WeakSet<Element>} Those at fault, each reported once. */
  const reported = new WeakSet();

  /** A file's style sheet would apply to the whole page, so its rules move into attributes. @param {Element} svg */
  function inlineStyles(svg) {
    const sheet = new CSSStyleSheet();
    const elements = [...svg.querySelectorAll("style")];
    sheet.replaceSync(elements.map((element) => (element.remove(), element.textContent)).join("\n"));
    for (const rule of [...sheet.cssRules].reverse()) {
      if (!(rule instanceof CSSStyleRule)) continue;
      for (const element of svg.querySelectorAll(rule.selectorText)) {
        element.setAttribute("style", rule.style.cssText + (element.getAttribute("style") ?? ""));
      }
    }
  }

  /** Keeps a file's ids apart from the page's. @param {Element} svg @param {string} prefix */
  function isolate(svg, prefix) {
    const renamed = (/** @type {string} */ css) => css.replace(/url\(\s*["']?#/g, `$&${prefix}`);
    for (const element of svg.querySelectorAll("*")) {
      for (const attribute of element.attributes) {
        const { localName, value } = attribute;
        if (localName === "id") attribute.value = prefix + value;
        else attribute.value = localName === "href" ? value.replace(/^#/, `#${prefix}`) : renamed(value);
      }
    }
    svg.id = prefix;
  }

  /** @param {string} url @param {string} prefix @returns {Promise<Sheet | null>} */
  async function load(url, prefix) {
    const response = await fetch(url);
    if (!response.ok) return null; // The host has reported it.
    const svg = new DOMParser().parseFromString(await response.text(), "image/svg+xml").documentElement;
    if (svg.namespaceURI !== SVG || svg.querySelector("parsererror")) throw new Error("it is not well-formed SVG");
    const ownId = svg.id;
    inlineStyles(svg);
    isolate(svg, prefix);
    svg.setAttribute("data-id", ownId);
    return { svg, prefix, copies: new WeakMap() };
  }

  /** A fragment reaches only into its own tree, so each shadow root gets a copy. @param {Sheet} sheet @param {Node} root */
  function place({ svg, copies }, root) {
    if (copies.get(root)?.isConnected) return;
    const holder = document.createElementNS(SVG, "svg");
    // With display: none, its gradients and clip paths would not be drawn.
    holder.style.cssText = "all: initial; position: absolute; width: 0; height: 0; overflow: hidden";
    holder.ariaHidden = "true";
    holder.appendChild(document.createElementNS(SVG, "defs")).append(svg.cloneNode(true));
    (root instanceof ShadowRoot ? root : document.documentElement).append(holder);
    copies.set(root, holder);
  }

  /** @param {Element} use @param {Attr} reference @param {URL} url */
  async function show(use, reference, url) {
    const [written, address] = [reference.value, url.href.split("#")[0]];
    if (!sheets.has(address)) sheets.set(address, load(address, `buttercup-sprite-${sheets.size}-`));
    const sheet = await sheets.get(address);
    if (!sheet || reference.value !== written || !use.isConnected) return;
    const id = decodeURIComponent(url.hash.slice(1));
    const whole = id === "" || id === sheet.svg.getAttribute("data-id");
    if (!whole && !sheet.svg.querySelector(`#${CSS.escape(sheet.prefix + id)}`)) {
      throw new Error(`nothing in it has the id ${id}`);
    }
    place(sheet, use.getRootNode());
    reference.value = `#${sheet.prefix}${whole ? "" : id}`;
  }

  /** @param {Element} use */
  function adopt(use) {
    const reference = use.getAttributeNode("href") ?? use.getAttributeNodeNS(XLINK, "href");
    const written = reference?.value ?? "";
    const url = written.startsWith("data:") ? URL.parse(written) : Files.locate(written);
    if (!reference || !url) return;
    Host.track(show(use, reference, url)).catch(({ message }) => {
      if (reported.has(use)) return;
      reported.add(use);
      Host.tell({ kind: "error", text: `<use href="${Find.shorten(written)}"> shows nothing: ${message}` });
    });
  }

  /** An observer that names its attributes hears of none with a namespace. */
  function start() {
    Patch.method(SVGUseElement.prototype, "setAttributeNS", (use, args, real) => {
      real(...args);
      if (use.isConnected) adopt(use);
    });
  }

  return { start, adopt };
})();
