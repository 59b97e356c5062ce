"use strict";
/* exported runNode, Programs, engine */

/**
 * @typedef {object} Job See node.Job, in Go.
 * @property {string} program a key of Programs
 * @property {string[]} args
 * @property {string[]} options Node's own, as they were written
 * @property {string} [entry] the file to run
 * @property {string} [code] the code to run instead
 * @property {boolean} [print]
 * @property {boolean} [module]
 * @property {boolean} [check]
 * @property {string[]} [preload]
 * @property {string[]} [conditions]
 * @property {string} dir
 * @property {string[]} env
 */

/** @type {Engine} */
let engine;

/** What a process can be. An asset that follows this one may add to it. @type {Record<string, (job: Job) => Promise<void>>} */
const Programs = {
  node: runScript,
  test: (job) => runTestFiles(job),
};

/** @param {Job} job */
async function runScript({ entry, code = "", print, module, check, preload = [], dir }) {
  const { join, resolve } = Builtins.get("path");
  const here = join(dir, "[eval]");
  for (const specifier of preload) await Loader.import(specifier, here, "require");
  if (!entry) {
    await Loader.runCode(code, here, { print, module });
    return;
  }
  const path = await Files.whenFetched(() => Resolver.resolve(resolve(dir, entry), "", "require"));
  Process.object.argv[1] = path;
  if (check) await Files.whenFetched(() => Loader.check(path));
  else await Loader.runMain(path);
}

/** Runs one process, to its end. @param {Engine} given */
async function runNode(given) {
  engine = given;
  try {
    const { value: job, blobs = [] } = await engine.ask("start");
    blobs.forEach(Files.receive);
    Process.start(job);
    installGlobals();
    Resolver.conditions.push(...(job.conditions ?? []));
    Process.awaitMain(Programs[job.program]({ args: [], options: [], ...job }));
  } catch (error) {
    engine.tell({ kind: "fault", text: `${error}\n${/** @type {Error} */ (error)?.stack}` });
  }
}
