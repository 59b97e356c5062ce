// Runs `tsc --checkJs --strict` on each program: the page, the build scripts, and each worker or frame.
import { basename, join } from "node:path";
import { main, ROOT, run } from "./command.mjs";
import { entries, innerFolders } from "./sources.mjs";

const STRICT = ["--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2024"];

/** A folder with "worker" in its name has a worker's globals; any other has a window's. @param {string} folder */
function innerArguments(folder) {
  const globals = basename(folder).includes("worker") ? "webworker,webworker.iterable" : "dom,dom.iterable";
  const files = [...entries(folder, ".js"), ...entries(folder, ".d.ts")];
  const isolated = ["--typeRoots", folder, "--moduleResolution", "bundler", "--module", "preserve"];
  return files.length ? [[...STRICT, ...isolated, "--lib", `es2024,${globals}`, ...files]] : [];
}

await main(import.meta.url, () => {
  const programs = [
    ["-p", "js"],
    ["-p", "scripts"],
    ...[...innerFolders(ROOT), join(ROOT, "wasm/internal/host/native/child")].flatMap(innerArguments),
  ];
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const failed = programs.filter((args) => {
    try {
      run(process.execPath, [tsc, ...args], { cwd: ROOT, stdio: "inherit" });
      return false;
    } catch {
      return true;
    }
  });
  if (failed.length) throw new Error(`${failed.length} of ${programs.length} programs have type errors.`);
});
