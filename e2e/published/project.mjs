// Makes a published package into a project: its own files, with the test command as `npm test`.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { promisify } from "node:util";

const CACHE = process.env.BUTTERCUP_PUBLISHED ?? join(import.meta.dirname, "../output/published");
const run = promisify(execFile);

/** A project's files by path, without what is installed. */
export function filesOf(folder, root = folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (path === join(root, "node_modules")) return [];
    return entry.isDirectory() ? Object.entries(filesOf(path, root)) : [[relative(root, path), readFileSync(path)]];
  });
  return Object.fromEntries(entries);
}

/** Linters and coverage tools are left out: only the runner stays, and what the code names. */
function trimManifest(folder, command) {
  const files = filesOf(folder);
  const manifest = JSON.parse(files["package.json"]);
  const code = Object.entries(files).filter(
    ([path]) => /\.[cm]?js$/.test(path) && !/eslint|gulp|grunt|bench/i.test(path),
  );
  const named = (name) =>
    code.some(([, text]) => text.includes(`'${name}'`) || text.includes(`"${name}"`) || text.includes(`'${name}/`));
  const needed = ([name]) => command.startsWith(`${name} `) || command === name || named(name);
  manifest.devDependencies = Object.fromEntries(Object.entries(manifest.devDependencies ?? {}).filter(needed));
  manifest.scripts = { test: command };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
}

/** Fetches a package with npm and installs its dependencies, once. Resolves to its folder. */
export async function fetchProject({ id, command }) {
  const folder = join(CACHE, id.replace("/", "+"));
  if (existsSync(join(folder, "package-lock.json"))) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const tarball = (await run("npm", ["pack", id, "--silent"], { cwd: folder })).stdout.trim();
  await run("tar", ["xzf", tarball, "--strip-components=1"], { cwd: folder });
  rmSync(join(folder, tarball));
  trimManifest(folder, command);
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--package-lock", "--omit-lockfile-registry-resolved"];
  await run("npm", ["install", "--include=dev", ...flags], { cwd: folder });
  return folder;
}

/** The packages that npm installed in a project, as [name@version, folder]. */
export function installedIn(folder) {
  const locked = Object.entries(JSON.parse(readFileSync(join(folder, "package-lock.json"), "utf8")).packages);
  return locked
    .filter(([path]) => path && existsSync(join(folder, path)))
    .map(([path, { name, version }]) => [
      `${name ?? path.split("node_modules/").pop()}@${version}`,
      join(folder, path),
    ]);
}

/** Runs a project's tests with the real Node, once for each version of that. */
export async function inRealNode(folder) {
  const kept = `${folder} ${process.version}.json`;
  if (!existsSync(kept)) {
    const env = { PATH: process.env.PATH, HOME: process.env.HOME };
    const options = { cwd: folder, env, maxBuffer: 1 << 26, timeout: 120_000 };
    const { stdout, code = 0 } = await run("sh", ["-c", "npm test 2>&1"], options).catch((failure) => failure);
    writeFileSync(kept, JSON.stringify({ output: stdout, status: code }));
  }
  return JSON.parse(readFileSync(kept, "utf8"));
}
