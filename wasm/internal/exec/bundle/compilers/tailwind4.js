/** Compiles a sheet with Tailwind 4. A `base` here is the importing file's own name. */
export default async function compile(/** @type {any} */ { file, files, classes }, /** @type {any} */ tools) {
  /** @param {string} id @param {string} base */
  function find(id, base) {
    const path = files[base].imports?.[id];
    if (!path) throw Object.assign(new Error(`cannot find "${id}"`), { file: base });
    return path;
  }
  const sheet = await tools.tailwind.compile(files[file].text, {
    base: file,
    async loadStylesheet(/** @type {string} */ id, /** @type {string} */ base) {
      const path = find(id, base);
      return { path, base: path, content: files[path].text };
    },
    async loadModule(/** @type {string} */ id, /** @type {string} */ base) {
      const path = find(id, base);
      return { path, base, module: tools[path].default ?? tools[path] };
    },
  });
  return { code: sheet.build(classes ?? []) };
}
