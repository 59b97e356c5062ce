"use strict";
/* exported Find */

/** Finds elements by selector or by point, and names them so that they can be found again. */
const Find = (() => {
  const CONTROLS = `a[href], button, input:not([type=hidden]), select, textarea, summary, [onclick], [tabindex],
    [contenteditable], [draggable=true], [role=button], [role=link], [role=tab], [role=checkbox], [role=menuitem]`;
  /** What models bring from test tools: text=Save, button:has-text("Save"), li:contains(milk). */
  const BY_TEXT = /^(?:text=|(.*?):(?:has-text|contains|text)\()["']?(.*?)["']?\)?$/;

  /** Every match, also inside open shadow roots. @param {string} selector @param {ParentNode} root @returns {Element[]} */
  function all(selector, root = document) {
    const hosts = [root, ...root.querySelectorAll("*")].flatMap(
      (node) => (node instanceof Element && node.shadowRoot) || [],
    );
    return [...root.querySelectorAll(selector), ...hosts.flatMap((shadow) => all(selector, shadow))];
  }

  /** @param {Element} element */
  function visible(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  }

  /** @param {string} text @param {number} limit */
  function shorten(text, limit = 60) {
    const line = text.replace(/\s+/g, " ").trim();
    return line.length > limit ? `${line.slice(0, limit)}…` : line;
  }

  /** @param {Element} element */
  function label(element) {
    const field = /** @type {HTMLInputElement} */ (element);
    const own = field.labels?.[0]?.innerText || (element.matches("select, body, html") ? "" : field.innerText);
    const [aria, ...fallbacks] = ["aria-label", "placeholder", "alt", "title"].map((name) =>
      element.getAttribute(name),
    );
    return shorten(
      aria || own || fallbacks.find(Boolean) || (element instanceof SVGElement && element.textContent) || "",
    );
  }

  /** @param {string} selector */
  function matches(selector) {
    const byText = BY_TEXT.exec(selector);
    if (!byText) return all(selector);
    const wanted = byText[2].toLowerCase();
    const text = (/** @type {Element} */ element) => shorten(element.textContent ?? "", Infinity).toLowerCase();
    const holders = all(byText[1] || "body *, :host *").filter((element) => text(element).includes(wanted));
    const inmost = holders.filter((outer) => !holders.some((inner) => inner !== outer && outer.contains(inner)));
    return inmost.sort((a, b) => Number(text(b) === wanted) - Number(text(a) === wanted));
  }

  /** The first visible match. @param {string} selector */
  function one(selector) {
    const found = matches(selector);
    if (found.length === 0) throw new Error(`Nothing matches ${selector}. The action inspect lists what is there.`);
    const shown = found.filter(visible);
    if (shown.length === 0) throw new Error(`${selector} matches ${name(found[0])}, which is hidden or has no size.`);
    return { element: shown[0], remark: shown.length > 1 ? ` (the first of ${shown.length} matches)` : "" };
  }

  /** @param {number} x @param {number} y */
  function at(x, y) {
    let element = document.elementFromPoint(x, y);
    for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element;) element = inner;
    return element;
  }

  /** A short selector that matches this element alone. @param {Element} element @returns {string} */
  function selectorOf(element) {
    const root = /** @type {ParentNode} */ (element.getRootNode());
    const tag = CSS.escape(element.localName);
    const field = element.getAttribute("name");
    const candidates = [
      ...(element.id ? [`#${CSS.escape(element.id)}`] : []),
      ...(field ? [`${tag}[name="${CSS.escape(field)}"]`] : []),
      ...[...element.classList].map((name) => `${tag}.${CSS.escape(name)}`),
      tag,
    ];
    const unique = candidates.find((selector) => root.querySelectorAll(selector).length === 1);
    if (unique) return unique;
    const sameTag = [...(element.parentNode?.children ?? [])].filter((other) => other.localName === element.localName);
    const step = sameTag.length > 1 ? `${tag}:nth-of-type(${sameTag.indexOf(element) + 1})` : tag;
    return element.parentElement ? `${selectorOf(element.parentElement)} > ${step}` : step;
  }

  /** @param {Element} element */
  function name(element) {
    const [selector, text] = [selectorOf(element), label(element)];
    const kind = element instanceof HTMLInputElement ? `input ${element.type}` : element.localName;
    return `<${kind}>${text && ` "${text}"`}${selector === kind ? "" : ` ${selector}`}`;
  }

  return { CONTROLS, all, matches, one, at, visible, name, shorten };
})();
