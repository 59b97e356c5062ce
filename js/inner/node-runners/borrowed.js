"use strict";
/* exported Borrowed */

/** The libraries that vitest and jest are made of here, and modules that exist only in memory. */
const Borrowed = (() => {
  const VITEST = "3.2.4";
  /** @type {Record<string, string>} */
  const VERSIONS = {
    ...{ expect: "29.7.0", "jest-mock": "29.7.0", "@sinonjs/fake-timers": "14.0.0", "happy-dom": "20.0.11" },
    picomatch: "4.0.3",
  };
  let count = 0;

  /** @param {string} name of a package @param {string} [specifier] itself, a file of it, or one of its dependencies @returns {Promise<any>} */
  const load = (name, specifier = name) =>
    Loader.import(specifier, `/.npx/${encodeURIComponent(`${name}@${VERSIONS[name] ?? VITEST}`)}/index.js`);

  /** Gives the path of a new module. @param {() => unknown} make its exports, when they are first wanted */
  function module(make) {
    const path = `/.runner/${++count}.cjs`;
    Files.receive(Builtins.get("buffer").Buffer.from(`f0 ${path}\0`));
    Loader.Module._cache[path] = lazily({}, { exports: make });
    return path;
  }

  /** An object whose other members fail by name. @param {string} name @param {Record<string, any>} members @param {string} lacking */
  function partial(name, members, lacking) {
    for (const key of lacking.split(" ")) members[key] = unavailable(`${name}.${key}`, "this test runner lacks it");
    return members;
  }

  /** @param {string} path */
  const isOwn = (path) => !path.includes("/node_modules/") && !path.startsWith("/.runner/");

  return { load, module, partial, isOwn, VITEST };
})();
