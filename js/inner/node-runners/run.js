"use strict";

/** The shell's vitest and jest: finds the test files, and gives each a process. */
Programs.vitest = Programs.jest = async ({ program: runner, args, dir }) => {
  const began = Loop.clock();
  /** @param {...string} lines */
  const print = (...lines) => Process.write(runner === "jest" ? 2 : 1, lines.join("\n") + "\n");
  /** @param {string} message */
  const fail = (message) => (Process.write(2, `${message}\n`), Process.exit(1));
  Resolver.settings.lenient = true;
  const settings = await RunnerSettings.read(runner, args, dir).catch((error) =>
    error?.code === "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM" ? fail(`${runner}: ${error.message}`) : Promise.reject(error),
  );
  const { root, skipped, include, filters } = settings;
  const paths = await RunnerSettings.testFiles(settings);
  if (runner === "vitest") print(`\n RUN  v${Borrowed.VITEST} ${root}\n`);
  if (skipped.length) print(`${runner}: not available in ButterCup, and left out: ${skipped.join(", ")}.`);
  if (settings.environment === "jsdom") print(`${runner}: happy-dom stands in for jsdom.`);
  if (!paths.length) {
    const filter = filters.length ? `\nfilter: ${filters.join(", ")}` : "";
    fail(
      `No ${runner === "jest" ? "tests" : "test files"} found, exiting with code 1${filter}\ninclude: ${settings.testRegex ?? include.join(", ")}`,
    );
  }

  /** @type {NamedResult[]} */
  const files = [];
  const verbose = settings.verbose ?? (settings.reporter === "verbose" || (runner === "jest" && paths.length === 1));
  for (const entry of paths) {
    const job = { program: "test-file", assets: ["node-runners"], entry, code: JSON.stringify(settings) };
    const { status, reports } = await Process.spawn(job);
    const message = `The test file's process ended before its tests did, with status ${status}.`;
    /** @type {FileResult} */
    const result = (!status && reports.at(-1)) || {
      tests: [],
      suites: [{ names: [], errors: [{ message }] }],
      unhandled: [],
    };
    const broken = result.suites.length > 0 || (runner === "jest" && result.unhandled.length > 0);
    const failed = broken || result.tests.some(({ state }) => state === "fail");
    files.push({ ...result, name: Builtins.get("path").relative(root, entry), failed });
    print(...RunnerReport[runner].file(files[files.length - 1], root, verbose));
  }
  print(...RunnerReport[runner].end(files, root, ((Loop.clock() - began) / 1000).toFixed(2)));
  if (files.some((file) => file.failed || file.unhandled.length)) Process.exit(1);
  if (!files.some((file) => file.tests.some(({ state }) => state === "pass"))) fail("No test ran, exiting with code 1");
  Process.exit(0);
};
