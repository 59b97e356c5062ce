/** Compiles Sass. `files` holds the sheet and all that it imports, each with the files that its imports name. */
export default function compile(/** @type {any} */ { file, files }, /** @type {any} */ { sass }) {
  // A URL with no path has no relative ones, so Sass hands over each import as it was written, but for "./".
  const urlOf = (/** @type {string} */ name) => new URL("sheet:" + encodeURIComponent(name));
  const nameOf = (/** @type {URL} */ url) => decodeURIComponent(url.pathname);
  const syntax = (/** @type {string} */ name) =>
    name.endsWith(".sass") ? "indented" : name.endsWith(".css") ? "css" : "scss";
  const { normalize } = globalThis.__buttercup.builtins.path;
  const importer = {
    canonicalize(/** @type {string} */ wanted, /** @type {any} */ { containingUrl }) {
      const imports = Object.entries(containingUrl ? files[nameOf(containingUrl)].imports : {});
      const [, found] = imports.find(([written]) => normalize(written) === normalize(decodeURIComponent(wanted))) ?? [];
      return found ? urlOf(found) : null;
    },
    load: (/** @type {URL} */ url) => ({ contents: files[nameOf(url)].text, syntax: syntax(nameOf(url)) }),
  };
  try {
    const options = { url: urlOf(file), syntax: syntax(file), importers: [importer], logger: sass.Logger.silent };
    return { code: sass.compileString(files[file].text, { ...options, charset: false }).css };
  } catch (/** @type {any} */ error) {
    if (!error.span) throw error;
    const { url, start } = error.span;
    const place = { file: url && nameOf(url), line: start.line + 1, column: start.column + 1 };
    throw Object.assign(new Error(error.sassMessage), place);
  }
}
