// The page as `make run` serves it. Each address carries a hash of its file, so a page gets its own version's files or none.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { listedTags, LOADERS, LOCAL_ADDRESS, SCRIPT_LIST } from "./fold.mjs";
import { installable, integrity, shortHash } from "./installable.mjs";
import { manifest, readPacked } from "./pack.mjs";

/** @typedef {{content: string | Buffer, hash: string}} Hashed */

/** @type {Map<string, Hashed & {changed: string}>} By path, so that a reload reads only what has changed. */
const known = new Map();

/** @param {string} path @returns {Hashed | undefined} */
function read(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const changed = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  if (known.get(path)?.changed !== changed) {
    const content = readFileSync(path);
    known.set(path, { content, hash: integrity(content), changed });
  }
  return known.get(path);
}

/**
 * @param {string} root
 * @returns {Map<string, string | Buffer>} the site as the folder is now, by address
 */
export function stampedSite(root) {
  /** @type {Map<string, string | Buffer>} */
  const site = new Map();
  /** @type {Record<string, string>} */
  const hashes = {};

  /** A missing file keeps its address, and the page says what is wrong. @param {string} path */
  function stamp(path, file = read(join(root, path))) {
    if (!file) return path;
    const address = `${path}?built=${shortHash(file.hash)}`;
    site.set(address, file.content);
    hashes[address] = file.hash;
    return address;
  }

  /** @param {string} path */
  function stampAssets(path) {
    const packed = readPacked(root);
    if (!packed.length) return path;
    const content = manifest(packed, (name) => stamp(`build/${name}.js`));
    return stamp(path, { content, hash: integrity(content) });
  }

  /** @param {string} tag @returns {string} */
  function stampTag(tag) {
    const path = LOCAL_ADDRESS.exec(tag)?.[0];
    if (!path || tag.startsWith("<!--")) return tag;
    if (path === SCRIPT_LIST) return listedTags(root).replace(LOADERS, stampTag);
    return tag.replace(LOCAL_ADDRESS, path === "build/manifest.js" ? stampAssets(path) : stamp(path));
  }

  const html = readFileSync(join(root, "index.html"), "utf8").replace(LOADERS, stampTag);
  return new Map([...site, ...Object.entries(installable(root, html, hashes))]);
}
