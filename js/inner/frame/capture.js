"use strict";
/* exported Capture */

/** The frame's picture of itself, at one image pixel to a CSS pixel. No one outside an opaque origin can take it. */
const Capture = (() => {
  /** Without this, WebGL's picture is gone by the time it is read. */
  function start() {
    Patch.method(HTMLCanvasElement.prototype, "getContext", (_canvas, [kind, options], real) =>
      real(kind, String(kind).includes("webgl") ? { ...options, preserveDrawingBuffer: true } : options),
    );
  }

  /** @typedef {{clone: HTMLElement, nodeMap: Map<Node, Node>}} Copy The library's copy of the page; nodeMap leads back. */

  /**
   * The library photographs single elements, so it trims the margins at their edge, and a <pre>'s.
   * On a whole page that would move everything up from where navigate finds it.
   * @param {Copy} copy
   */
  function restoreLayout({ clone, nodeMap }) {
    if (getComputedStyle(document.documentElement).display === "block") clone.style.display = "flow-root";
    for (const [copy, real] of nodeMap) {
      if (copy === clone || !(copy instanceof HTMLElement && real instanceof HTMLElement)) continue;
      const { style } = copy;
      const placed = style.position === "absolute" || style.visibility === "hidden"; // by the library, from its real box
      if (style.marginTop === "0px" && !placed)
        style.marginBlockStart = style.marginTop = getComputedStyle(real).marginTop;
      // These have a box that their computed width and height do not give back.
      if (real instanceof HTMLTableElement && real.caption) style.height = "auto";
      if (real.matches("textarea, :modal, :popover-open")) {
        const size = { width: `${real.offsetWidth}px`, height: `${real.offsetHeight}px` };
        Object.assign(style, { boxSizing: "border-box", maxWidth: "none", maxHeight: "none", ...size });
      }
    }
  }

  /**
   * A browser spreads the root's background, or else the body's, over the whole view. A copy's covers only its own box.
   * @param {Copy} copy
   */
  function spreadBackground({ clone, nodeMap }) {
    const root = document.documentElement;
    const paints = (/** @type {CSSStyleDeclaration} */ style) =>
      style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
    const owner = [root, document.body].find((box) => box && paints(getComputedStyle(box)));
    const copy = [...nodeMap.keys()].find((node) => nodeMap.get(node) === owner);
    if (!owner || !(copy instanceof HTMLElement)) return;
    const real = getComputedStyle(owner);
    const fixed = real.backgroundAttachment.startsWith("fixed");
    const box = root.getBoundingClientRect();
    const area = fixed ? new DOMRect(0, 0, innerWidth, innerHeight) : box;
    const backdrop = document.createElement("div");
    // The picture is laid out in the padding box, and repeats under a clear border that reaches past the view.
    const reach = Math.max(innerWidth, innerHeight, -area.top, -area.left);
    backdrop.style.cssText = `position: absolute; z-index: -2147483647; box-sizing: content-box; border: ${reach}px solid transparent;
      left: ${area.x - box.x - reach}px; top: ${area.y - box.y - reach}px; width: ${area.width}px; height: ${area.height}px`;
    for (const part of ["color", "size", "position", "repeat", "blend-mode"].map((name) => `background-${name}`)) {
      backdrop.style.setProperty(part, real.getPropertyValue(part));
    }
    backdrop.style.backgroundImage = copy.style.backgroundImage || real.backgroundImage; // the copy has its files inline
    copy.style.background = "none";
    clone.append(backdrop);
  }

  /** What lies behind a page that paints nothing. */
  function backgroundColour() {
    const scheme = getComputedStyle(document.documentElement).colorScheme;
    const dark =
      scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
    return dark ? "#121212" : "#fff";
  }

  /** @param {{library: string}} request the text of js/vendor/snapdom.mjs @returns {Promise<Reply>} */
  async function take({ library }) {
    if (!("buttercupSnapdom" in window)) new Function(`${library}\n//# sourceURL=buttercup`)();
    const snapdom = Reflect.get(window, "buttercupSnapdom");
    const plugins = [restoreLayout, spreadBackground].map((fix) => ({ name: fix.name, beforeRender: fix }));
    const options = { clip: "viewport", dpr: 1, embedFonts: "auto", invalidate: true, plugins };
    const drawn = await snapdom.toCanvas(document.documentElement, options);

    const picture = new OffscreenCanvas(innerWidth, innerHeight);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
    context.fillStyle = backgroundColour();
    context.fillRect(0, 0, picture.width, picture.height);
    context.drawImage(drawn, 0, 0);
    return { blobs: [new Uint8Array(await (await picture.convertToBlob()).arrayBuffer())] };
  }

  return { start, take };
})();
