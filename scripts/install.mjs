// Installs what the build and the tests need, and only what is missing.
import { accessSync, constants, existsSync, lstatSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { main, ROOT, run } from "./command.mjs";

/**
 * Installs a folder's npm packages when they are missing or older than its lock file.
 * A node_modules that is a link belongs to someone else, and is left alone.
 * @param {string} folder
 */
export function installPackages(folder) {
  if (!existsSync(join(folder, "package.json"))) return;
  if (lstatSync(join(folder, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  /** @param {string} path */
  const changed = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") > changed("package-lock.json")) return;
  // No warnings: libdeflate asks for Node 24, though it is plain WebAssembly and the build checks what it writes.
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"], { cwd: folder, stdio: "inherit" });
}

/** @param {...string} names @returns {string | undefined} the first of these programs on PATH */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return candidates.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** The browser for tests: $BUTTERCUP_CHROMIUM, one on PATH, or the one that Playwright installed. */
export async function findChromium() {
  const found = process.env.BUTTERCUP_CHROMIUM || onPath("chromium", "chromium-browser", "google-chrome");
  if (found) return found;
  const own = (await import("playwright-core")).chromium.executablePath();
  return existsSync(own) ? own : undefined;
}

/** @param {string} name @returns {boolean} false where apt is not ours to use */
function installByApt(name) {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { env, stdio: "inherit" });
  run("apt-get", ["install", "-qq", "-y", "--no-install-recommends", name], { env, stdio: "inherit" });
  return true;
}

async function installForTests() {
  installPackages(join(ROOT, "e2e/cdn"));
  if (!(await findChromium()) && !installByApt("chromium")) {
    run("npx", ["playwright-core", "install", "--no-shell", "chromium"], { cwd: ROOT, stdio: "inherit" });
  }
  if (!onPath("unzip") && !installByApt("unzip")) throw new Error("The tests need unzip. Install it, then try again.");
}

await main(import.meta.url, async () => {
  installPackages(ROOT);
  if (process.argv.includes("--tests")) await installForTests();
});
