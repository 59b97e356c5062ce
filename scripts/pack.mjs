// `make`: packs the assets into the classic scripts under build/ that index.html loads.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { main, ROOT } from "./command.mjs";
import { installPackages } from "./install.mjs";
import { compileAssets } from "./sources.mjs";

/**
 * One line of build/assets.json.
 * @typedef {object} Packed
 * @property {string} name
 * @property {string} hash the SHA-256 of its bytes before packing
 * @property {number} level of gzip
 * @property {number} size in bytes, gzipped
 * @property {import("./sources.mjs").Borrowed[]} borrowed
 */

/** Writes by renaming, so that a page that loads meanwhile gets a whole file. @param {string} path @param {string} text */
export function replaceFile(path, text) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text);
  renameSync(draft, path);
}

/** @param {string} root @returns {Packed[]} what the last build packed */
export function readPacked(root) {
  const path = join(root, "build/assets.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
}

/** @param {string} root @param {string} name @returns {string} a packed asset's gzip, in base64 */
export function readBase64(root, name) {
  return readFileSync(join(root, "build", `${name}.js`), "utf8").split("`")[1];
}

/** @param {Packed[]} packed @param {(name: string) => string} addressOf */
export function manifest(packed, addressOf) {
  const built = Object.fromEntries(packed.map(({ name }) => [name, addressOf(name)]));
  const hash = packed.find(({ name }) => name === "core")?.hash;
  return `App.built = ${JSON.stringify(built)};\nApp.coreHash = ${JSON.stringify(hash)};\n`;
}

/** In about the time of zlib's best level, libdeflate's packs a Go module a twentieth smaller. */
const [FAST, TIGHT] = [1, 12];

/** @param {Buffer} bytes @returns {Promise<Buffer>} gzip, which zlib has been seen to read back */
export async function compress(bytes, level = TIGHT) {
  const { gzip } = await import("libdeflate"); // it may only just have been installed
  const packed = Buffer.from(gzip(bytes, level));
  if (!gunzipSync(packed).equals(bytes)) throw new Error("libdeflate wrote something other than it was given.");
  return packed;
}

/**
 * Compiles everything, and packs what has changed.
 * @param {string} root
 * @param {{fast?: boolean}} [options] `fast` trades size for time
 * @returns {Promise<Packed[]>}
 */
export async function pack(root, { fast = false } = {}) {
  installPackages(root);
  mkdirSync(join(root, "build"), { recursive: true });
  const level = fast ? FAST : TIGHT;
  const before = readPacked(root);
  const packing = (await compileAssets(root)).map(async ({ name, bytes, borrowed }) => {
    const path = join(root, "build", `${name}.js`);
    const hash = createHash("sha256").update(bytes).digest("hex");
    const kept = before.find((old) => old.name === name && old.hash === hash && old.level >= level);
    if (kept && existsSync(path)) return { ...kept, borrowed };
    const gzip = await compress(bytes, level);
    replaceFile(path, `App.Assets.deliver(${JSON.stringify(name)}, () => \`${gzip.toString("base64")}\`);\n`);
    console.log(`build/${name}.js: ${Math.ceil(gzip.length / 1000)} kB gzipped`);
    return { name, hash, level, size: gzip.length, borrowed };
  });
  const packed = await Promise.all(packing);
  replaceFile(join(root, "build/assets.json"), JSON.stringify(packed, null, 2));
  replaceFile(
    join(root, "build/manifest.js"),
    manifest(packed, (name) => `build/${name}.js`),
  );
  return packed;
}

await main(import.meta.url, () => pack(ROOT, { fast: process.env.BUTTERCUP_FAST === "1" }));
