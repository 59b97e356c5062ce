// Folds index.html, and all that it loads, into one page.
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { runInNewContext } from "node:vm";
import { toBase85 } from "./base85.mjs";
import { MEDIA_TYPES } from "./media.mjs";
import { notices } from "./notices.mjs";
import { manifest, readBase64, readPacked } from "./pack.mjs";
import { checkSyntax } from "./sources.mjs";

/** The tags that load a file. Comments match too, so that a tag inside one is passed over. */
export const LOADERS = /<!--[^]*?-->|<script\b[^>]*>\s*<\/script>|<(?:link|img)\b[^>]*>/g;
export const LOCAL_ADDRESS = /(?<=\s(?:src|href)=")(?!data:|#)[^"]+/;

export const SCRIPT_LIST = "js/index.js";

/** The tags that the list of scripts writes into the page. @param {string} root */
export function listedTags(root) {
  let tags = "";
  const document = { write: (/** @type {string} */ html) => (tags += html) };
  runInNewContext(readFileSync(join(root, SCRIPT_LIST), "utf8"), { document }, SCRIPT_LIST);
  return tags;
}

/**
 * Inside a script element, `</script` ends it and `<!--` can keep it from ending. These escapes mean the same in a
 * string, a template and a regular expression.
 * @param {string} code
 * @param {string} path
 */
function scriptTag(code, path) {
  const safe = code.replace(/<\/(?=script)/gi, "<\\/").replaceAll("<!--", "<!\\x2d-");
  checkSyntax(safe, path);
  return `<script>\n${safe}</script>`;
}

/** @param {string} root @param {string} path @param {typeof import("esbuild")} esbuild */
function styleTag(root, path, esbuild) {
  const { outputFiles, warnings } = esbuild.buildSync({
    entryPoints: [join(root, path)],
    absWorkingDir: root,
    bundle: true,
    loader: { ".svg": "dataurl", ".png": "dataurl", ".woff2": "dataurl" },
    write: false,
    logLevel: "silent",
  });
  // Browsers skip over broken CSS, so esbuild only warns of it.
  for (const { location, text } of warnings) throw new Error(`${location?.file}:${location?.line}: ${text}`);
  return `<style>\n${outputFiles[0].text}</style>`;
}

/** An asset over this size is written more tightly, and read more slowly. Not the core, which each start waits for. */
const LARGE = 2_000_000;

/** The core's worker is started from these, ahead of the rest of the page. */
const IN_HEAD = ["wasm_exec", "launch"];

/** Chromium reads text in pieces of this length in less than half the time that it takes over one long run. */
const PIECE = /[^]{1,8000}/g;

/** A template is inert: the browser neither runs nor draws what it holds. @param {string} root @param {import("./pack.mjs").Packed} asset */
function assetTags(root, { name, size }) {
  const base64 = readBase64(root, name);
  const text = size > LARGE && name !== "core" ? toBase85(Buffer.from(base64, "base64")) : base64;
  const [id, label] = [JSON.stringify(`asset-${name}`), JSON.stringify(name)];
  const inert = `<template id=${id}>${text.match(PIECE)?.join("<br>")}</template>`;
  return `${inert}\n<script>App.Assets.deliver(${label}, () => document.getElementById(${id}).content.textContent)</script>`;
}

/**
 * The page as one file, from what was last packed. Throws if a script or a style sheet does not parse.
 * @param {string} root
 */
export async function fold(root) {
  const esbuild = await import("esbuild");
  const packed = readPacked(root);

  /** @param {string} tag @returns {string} */
  function inline(tag) {
    const path = LOCAL_ADDRESS.exec(tag)?.[0];
    if (!path || tag.startsWith("<!--")) return tag;
    if (/\srel="stylesheet"/.test(tag)) return styleTag(root, path, esbuild);
    if (path === "build/manifest.js")
      return scriptTag(
        manifest(packed, () => ""),
        path,
      );
    // Between two scripts the browser may stop to draw the page, and it would do so a dozen times.
    if (path === SCRIPT_LIST)
      return listedTags(root)
        .replace(LOADERS, inline)
        .replace(/<\/script>\s*<script>/g, "\n;");
    const bytes = readFileSync(join(root, path));
    if (!tag.startsWith("<script")) {
      return tag.replace(LOCAL_ADDRESS, `data:${MEDIA_TYPES[extname(path)]};base64,${bytes.toString("base64")}`);
    }
    return scriptTag(String(bytes), path);
  }

  const page = readFileSync(join(root, "index.html"), "utf8");
  const end = page.lastIndexOf("</body>");
  if (end < 0) throw new Error("index.html has no </body>.");
  const tagsOf = (/** @type {typeof packed} */ assets) => assets.map((asset) => assetTags(root, asset)).join("\n");
  const head = page.includes("</head>") ? packed.filter(({ name }) => IN_HEAD.includes(name)) : [];
  const body = page
    .slice(0, end)
    .replace("</head>", () => `${tagsOf(head)}\n</head>`)
    .replace(LOADERS, inline);
  const licences = notices(root, packed).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const tail = tagsOf(packed.filter((asset) => !head.includes(asset)));
  return [body, `<template id="licences">\n${licences}\n</template>`, tail, page.slice(end)].join("\n");
}
