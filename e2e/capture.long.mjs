// The frame's picture of itself, held against the browser's own screenshot of the same page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { browser } from "./lib/browser.mjs";
import { ROOT } from "./lib/index.mjs";
import { png } from "./lib/media.mjs";

const source = (path) => readFileSync(join(ROOT, path), "utf8");
const capture = source("js/inner/frame/capture.js");
const library = `${source("node_modules/@zumer/snapdom/dist/snapdom.js")};window.buttercupSnapdom = window.snapdom`;

const box = (style = "") => `<div style="width: 80px; height: 40px; background: #f00; ${style}"></div>`;
const article = `<h2>Heading</h2><p>Some words that go on for long enough to wrap over more than one line.</p>${box()}`;
const tile = `data:image/png;base64,${png(2, 2, [0, 0, 255]).toString("base64")}`;
const PAGES = {
  "a heading's margin": article,
  "margins that collapse through the body": `<body style="margin: 32px auto; width: 300px"><main>${article}</main>`,
  "a margin on the root": `<html style="margin: 20px; padding: 10px">${box()}`,
  "preformatted text": `a<pre>b</pre>${box()}`,
  "a page scrolled a little": `${article.repeat(5)}<script>scrollTo(0, 30)</script>`,
  "sticky and fixed boxes": `${box("position: sticky; top: 0; left: 0; margin-left: 200px")}${article.repeat(9)}${box("position: fixed; right: 0; bottom: 0")}<script>scrollTo(0, 400)</script>`,
  "a box that scrolls": `<div id="list" style="height: 100px; overflow: hidden">${article.repeat(3)}</div>${box()}<script>list.scrollTop = 120</script>`,
  "a gradient on a short body": `<body style="background: linear-gradient(#0f0, #00f)">${article}`,
  "a fixed background picture": `<body style="background: url(${tile}) center / 50px no-repeat fixed"><h1>Title</h1>`,
  "a see-through background": `<body style="background: #00f8; margin: 30px">${article}`,
  "the dark scheme": `<html style="color-scheme: dark">${article}`,
  "a modal dialog": `<h1>Title</h1><dialog id="ask">${box()}</dialog><script>ask.showModal()</script>`,
  "a text area": `<textarea>b</textarea>${box("width: 300px")}`,
  "a table with a caption": `<table><caption>Caption</caption><tr><td>a<tr><td>b</table>${box()}`,
};

/** Runs in the page. Counts the pixels in which its own picture plainly differs from the real one. */
async function differences([capture, library, real]) {
  const { blobs } = await new Function(`${capture}; return Capture`)().take({ library });
  const pixels = async (bytes) => {
    const pen = new OffscreenCanvas(innerWidth, innerHeight).getContext("2d");
    pen.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
    return pen.getImageData(0, 0, innerWidth, innerHeight).data;
  };
  const [ours, theirs] = [await pixels(blobs[0]), await pixels(real)];
  const differs = (at) => [0, 1, 2].some((channel) => Math.abs(ours[at + channel] - theirs[at + channel]) > 30);
  return Array.from({ length: ours.length / 4 }, (_, i) => differs(4 * i)).filter(Boolean).length;
}

let page;
before(async () => void (page = await (await browser()).newPage({ viewport: { width: 400, height: 300 } })));

for (const [name, html] of Object.entries(PAGES)) {
  test(`a screenshot has things where they are: ${name}`, async () => {
    await page.goto("about:blank");
    await page.setContent(`<!doctype html>${html}`);
    const count = await page.evaluate(differences, [capture, library, new Uint8Array(await page.screenshot())]);
    assert.ok(count < 500, `${count} of 120,000 pixels differ`);
  });
}
