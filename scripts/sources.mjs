// Finds and compiles the page's assets. There is no list: where a file lies says what it becomes.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Script } from "node:vm";
import { dropBuckets } from "./buckets.mjs";
import { run } from "./command.mjs";
import { directJumps } from "./jumps.mjs";
import { stripLines } from "./lines.mjs";
import { joinSegments } from "./segments.mjs";

/**
 * @typedef {object} Asset
 * @property {string} name
 * @property {Buffer} bytes
 * @property {Borrowed[]} borrowed other people's code inside it
 */

/** @typedef {{name: string, folder: string}} Borrowed a Go module or npm package, and where its licence lies */

/** @param {string} folder @param {string} [ending] @returns {string[]} paths, in name order */
export function entries(folder, ending = "") {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(ending) && !name.startsWith("."))
    .sort()
    .map((name) => join(folder, name));
}

/** Throws, naming the file and the line, unless `code` parses. @param {string} code @param {string} filename */
export function checkSyntax(code, filename) {
  try {
    new Script(code, { filename });
  } catch (cause) {
    const { stack = "", message } = /** @type {Error} */ (cause);
    throw new Error(`${stack.split("\n")[0]}: ${message}`, { cause });
  }
}

/** Inlining costs the core a tenth of its size, so only the packages that its time goes to have it. */
const INLINED =
  `runtime internal/... math/bits sync/... unicode/utf8 bytes strings compress/flate crypto/internal/fips140/sha256
  encoding/json encoding/binary regexp buttercup/wasm/internal/storage/store buttercup/wasm/internal/tools/search`.split(
    /\s+/,
  );
/**
 * The others also do without the extra code that starts a small slice on the stack, that spells out a defer at each
 * return, and that checks an iterator's use of its loop. The tests run with that check.
 */
const COMPACT = "-l -d=variablemakethreshold=0,noopendefer=1,rangefunccheck=0";
export const CORE_FLAGS = [`-gcflags=all=${COMPACT}`, ...INLINED.map((name) => `-gcflags=${name}=`)];

/** @param {string} root @param {string} name @param {string[]} [flags] @returns {Asset} wasm/cmd/<name> as WebAssembly */
function goModule(root, name, flags = []) {
  const options = { cwd: root, env: { ...process.env, GOOS: "js", GOARCH: "wasm" } };
  const [program, output] = [`./wasm/cmd/${name}`, join(root, "build", `${name}.wasm`)];
  run("go", ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", ...flags, "-o", output, program], options);
  return { name, bytes: directJumps(joinSegments(readFileSync(output))), borrowed: goDependencies(program, options) };
}

/** @param {string} program @param {{cwd: string, env: NodeJS.ProcessEnv}} options @returns {Borrowed[]} the modules in a Go program */
export function goDependencies(program, options) {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const modules = new Set(run("go", ["list", "-buildvcs=false", "-deps", "-f", format, program], options).split("\n"));
  return [...modules]
    .filter(Boolean)
    .map((line) => line.split("\t"))
    .map(([name, folder]) => ({ name, folder }));
}

/** @param {Asset} whole @returns {Asset} */
function trimmed(whole) {
  const bytes = process.env.BUTTERCUP_LINES === "1" ? whole.bytes : stripLines(whole.bytes);
  return { ...whole, bytes: dropBuckets(bytes) };
}

/** @param {string} root @returns {Asset[]} the WebAssembly half of js/vendor/wllama.mjs */
function llamaCpp(root) {
  if (!existsSync(join(root, "js/vendor/wllama.mjs"))) return [];
  const bytes = readFileSync(join(root, "node_modules/@wllama/wllama/esm/wasm/wllama.wasm"));
  return [{ name: "llama", bytes, borrowed: [{ name: "llama.cpp", folder: join(root, "js/vendor/llama.cpp") }] }];
}

/** @param {string} root @returns {Asset} the JavaScript half of Go's runtime */
function goRuntime(root) {
  const folder = run("go", ["env", "GOROOT"], { cwd: root });
  const bytes = readFileSync(join(folder, "lib/wasm/wasm_exec.js"));
  return { name: "wasm_exec", bytes, borrowed: [{ name: "Go", folder }] };
}

/** @param {string} folder @returns {Asset[]} the scripts of one worker or frame, joined */
function innerProgram(folder) {
  const files = entries(folder, ".js").map((path) => ({ path, code: readFileSync(path, "utf8") }));
  if (!files.length) return [];
  for (const { path, code } of files) checkSyntax(code, path);
  const joined = files.map(({ code }) => code).join("\n");
  checkSyntax(joined, folder);
  return [{ name: basename(folder), bytes: Buffer.from(joined), borrowed: [] }];
}

/** @param {string} root @param {string} entry @returns {Promise<Asset>} npm packages as one classic script */
async function vendorBundle(root, entry) {
  const { build } = await import("esbuild");
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: root,
    preserveSymlinks: true,
    bundle: true,
    format: "iife",
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const packageOf = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
  const folders = new Set(
    Object.keys(metafile.inputs)
      .filter((path) => !path.startsWith("(disabled)"))
      .flatMap((path) => packageOf.exec(path)?.[0] ?? []),
  );
  const borrowed = [...folders].map((path) => {
    const { name, version } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
    return { name: `${name} ${version}`, folder: join(root, path) };
  });
  return { name: basename(entry, ".mjs"), bytes: Buffer.from(outputFiles[0].contents), borrowed };
}

/** @param {string} root @returns {string[]} the folders of code that runs inside a worker or a frame */
export function innerFolders(root) {
  return entries(join(root, "js/inner")).filter((path) => !basename(path).includes("."));
}

/**
 * Every asset, in the order in which the single file holds them: the core first, llama.cpp last.
 * @param {string} root
 * @returns {Promise<Asset[]>}
 */
export async function compileAssets(root) {
  const inner = innerFolders(root).flatMap(innerProgram);
  const vendor = await Promise.all(entries(join(root, "js/vendor"), ".mjs").map((path) => vendorBundle(root, path)));
  const [core, toolchain] = [goModule(root, "core", CORE_FLAGS), goModule(root, "toolchain")].map(trimmed);
  const assets = [goRuntime(root), ...inner, core, ...vendor, toolchain, ...llamaCpp(root)];
  const names = ["manifest", ...assets.map(({ name }) => name)];
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new Error(`Two assets are named ${twice}. Rename one.`);
  return assets;
}
