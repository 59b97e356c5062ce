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

  /** The colour that fills the view beyond the content: the root's, else the body's, else the scheme's. */
  function backdrop() {
    const styles = [document.documentElement, document.body].filter(Boolean).map((box) => getComputedStyle(box));
    const painted = styles.map((style) => style.backgroundColor).find((colour) => colour !== "rgba(0, 0, 0, 0)");
    const scheme = styles[0].colorScheme;
    const dark = scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
    return [dark ? "#121212" : "#fff", painted ?? "transparent"];
  }

  /** @param {{library: string}} request the text of js/vendor/snapdom.mjs @returns {Promise<Reply>} */
  async function take({ library }) {
    if (!("buttercupSnapdom" in window)) new Function(`${library}\n//# sourceURL=buttercup`)();
    const snapdom = Reflect.get(window, "buttercupSnapdom");
    const options = { clip: "viewport", dpr: 1, embedFonts: "auto", invalidate: true };
    const drawn = await snapdom.toCanvas(document.documentElement, options);

    const picture = new OffscreenCanvas(innerWidth, innerHeight);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
    for (const colour of backdrop()) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, picture.width, picture.height);
    }
    pen.drawImage(drawn, 0, 0);
    return { blobs: [new Uint8Array(await (await picture.convertToBlob()).arrayBuffer())] };
  }

  return { start, take };
})();
