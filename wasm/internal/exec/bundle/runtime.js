// What linked code calls: the page's one copy of each package, and the page's modules for import() in classic scripts.
globalThis.__location ??= globalThis.location;
globalThis.__buttercup ??= (() => {
  const factories = new Map();
  const entries = new Map();
  let announce;
  const loaders = new Promise((resolve) => (announce = resolve));

  function require(name, entry) {
    if (!factories.has(name)) throw new Error(`Cannot find the package "${name}". Import it from the app.`);
    if (!entries.has(name)) {
      const module = {};
      const { factory, links } = factories.get(name);
      factory(module, { require: (...wanted) => require(...(links[wanted.join(" ")] ?? wanted)) });
      entries.set(name, module.exports);
    }
    const load = entries.get(name)[entry];
    if (!load) throw new Error(`Cannot find "${entry}" of the package "${name}". Import it from the app.`);
    return (globalThis.__buttercup.unwrap ?? ((exports) => exports))(load());
  }

  return {
    require,
    /** `links` holds the imports that mean another version or package inside this one. */
    define: (name, factory, links) => factories.set(name, { factory, links }),
    /** The page's modules, each a function that imports one. Set by the first module script. */
    modules: [],
    offer(modules) {
      this.modules = modules;
      announce(modules);
    },
    load: async (index) => (await loaders)[index](),
    async pick(files, path) {
      if (!Object.hasOwn(files, path)) throw new TypeError(`Cannot import ${path}: there is no such file`);
      return files[path]();
    },
  };
})();
