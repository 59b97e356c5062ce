// What vite.config gets in place of the packages that it imports, which need Node.js and Vite itself.
/* global exports */

/** @param {any} a @param {any} b @returns {any} */
function mergeConfig(a, b) {
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (a?.constructor !== Object || b?.constructor !== Object) return b ?? a;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, mergeConfig(a[key], b[key])]));
}

/** @type {Record<string | symbol, unknown>} */
const known = {
  __esModule: undefined,
  then: undefined,
  mergeConfig,
  defineConfig: (/** @type {unknown} */ config) => config,
  normalizePath: (/** @type {string} */ path) => path,
  loadEnv: () => globalThis.__buttercup.env,
  configDefaults: { include: [], exclude: [] },
};

/** A module in which every export is a function that gives the package's name. @param {string} name */
exports.stub = (name) => {
  const plugin = () => ({ package: name });
  const any = new Proxy(plugin, { get: (_, key) => (Object.hasOwn(known, key) ? known[key] : plugin) });
  // esbuild copies a module's own properties, and keeps its prototype.
  return Object.setPrototypeOf(() => plugin(), any);
};
