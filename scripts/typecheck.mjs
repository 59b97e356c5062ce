// Checks each program as `tsc --checkJs --strict` does: the page, the build scripts, and each worker or frame.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ts from "typescript";
import { main, ROOT } from "./command.mjs";
import { listedTags } from "./fold.mjs";
import { entries, innerFolders } from "./sources.mjs";

const STRICT = ["--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2024"];

/** A folder with "worker" in its name has a worker's globals; any other has a window's. @param {string} folder */
function innerArguments(folder) {
  const globals = basename(folder).includes("worker") ? "webworker,webworker.iterable" : "dom,dom.iterable";
  // The programs of the Node runtime are loaded into its scope.
  const scope = /^node-(?!worker)/.test(basename(folder)) ? [join(folder, "../node"), folder] : [folder];
  const files = scope.flatMap((it) => [...entries(it, ".js"), ...entries(it, ".d.ts")]);
  const isolated = ["--typeRoots", folder, "--moduleResolution", "bundler", "--module", "preserve"];
  return files.length ? [[...STRICT, ...isolated, "--lib", `es2024,${globals}`, ...files]] : [];
}

/** What tsc cannot see: that every script is listed, and after the members of App that it takes at its start. */
function checkScriptList() {
  const listed =
    (readFileSync(join(ROOT, "index.html"), "utf8") + listedTags(ROOT)).match(/(?<=src=")js\/[^"]+/g) ?? [];
  const unlisted = readdirSync(join(ROOT, "js"), { recursive: true, encoding: "utf8" })
    .map((path) => `js/${path.replaceAll("\\", "/")}`)
    .find(
      (path) =>
        /^js\/(?!inner\/|service-worker\/|index\.js).*\.js$/.test(path) && !listed.some((other) => other === path),
    );
  if (unlisted) throw new Error(`${unlisted} is not listed in js/index.js.`);
  const defined = new Set();
  for (const path of listed) {
    const code = readFileSync(join(ROOT, path), "utf8");
    const taken = /^ {2}const \{([^}]*)\} =\s+App;/m.exec(code)?.[1].match(/\w+/g);
    const early = taken?.find((name) => !defined.has(name));
    if (early) throw new Error(`${path} takes App.${early}, which no script before it in js/index.js defines.`);
    for (const [, name] of code.matchAll(/^App\.(\w+) =/gm)) defined.add(name);
  }
}

/** @type {Map<string, ts.SourceFile | undefined>} Each program would otherwise read the same megabytes of declarations. */
const libraries = new Map();

/** @param {string[]} args as for tsc @returns {boolean} whether the program has no errors, which are printed */
function check(args) {
  const given = ts.parseCommandLine(args);
  const config = given.options.project && join(ROOT, given.options.project, "tsconfig.json");
  const { options, fileNames, errors } = config
    ? ts.parseJsonSourceFileConfigFileContent(ts.readJsonConfigFile(config, ts.sys.readFile), ts.sys, dirname(config))
    : given;
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (path, ...rest) => {
    if (!path.includes("/typescript/lib/lib.")) return read(path, ...rest);
    if (!libraries.has(path)) libraries.set(path, read(path, ...rest));
    return libraries.get(path);
  };
  const faults = [...errors, ...ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options, host))];
  process.stdout.write(ts.formatDiagnostics(faults, host));
  return !faults.length;
}

await main(import.meta.url, () => {
  checkScriptList();
  const programs = [
    ["-p", "js"],
    ["-p", "scripts"],
    ...innerArguments(join(ROOT, "js/service-worker")),
    ...[...innerFolders(ROOT), join(ROOT, "wasm/internal/host/native/child")].flatMap(innerArguments),
  ];
  const failed = programs.filter((args) => !check(args));
  if (failed.length) throw new Error(`${failed.length} of ${programs.length} programs have type errors.`);
});
