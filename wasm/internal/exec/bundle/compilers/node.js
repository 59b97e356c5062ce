// The little of Node.js that configuration files and compilers use while they load. There is no disk behind it.
(() => {
  /** @param {string} path */
  function normalize(path) {
    const parts = [];
    for (const part of path.split("/")) {
      if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
      else if (part && part !== ".") parts.push(part);
    }
    return (path.startsWith("/") ? "/" : "") + parts.join("/") || ".";
  }
  /** @param {string[]} parts */
  const join = (...parts) => normalize(parts.filter(Boolean).join("/"));
  const path = {
    sep: "/",
    join,
    normalize,
    isAbsolute: (/** @type {string} */ name) => name.startsWith("/"),
    dirname: (/** @type {string} */ name) => join(name, ".."),
    basename: (/** @type {string} */ name) => name.split("/").at(-1),
    extname: (/** @type {string} */ name) => /\.[^./]*$/.exec(name)?.[0] ?? "",
    resolve: (/** @type {string[]} */ ...parts) =>
      parts.reduce((from, part) => (part.startsWith("/") ? normalize(part) : join(from, part)), process.cwd()),
  };
  /** @param {unknown} truth @param {string} [message] */
  function assert(truth, message) {
    if (!truth) throw new Error(message ?? "an assertion failed");
  }
  const process = { env: {}, argv: [], versions: {}, cwd: () => globalThis.__dirname };
  const fileURLToPath = (/** @type {string | URL} */ url) => decodeURIComponent(new URL(String(url)).pathname);
  globalThis.process = process;
  // Only a package's ES module is linked, where require() in Node.js would get a CommonJS twin that is its default export.
  globalThis.__buttercup.unwrap = (/** @type {any} */ exports) =>
    exports?.__esModule && Object.keys(exports).join() === "default" ? exports.default : exports;
  globalThis.__buttercup.builtins = { assert, process, path: { ...path, posix: path }, url: { URL, fileURLToPath } };
})();
