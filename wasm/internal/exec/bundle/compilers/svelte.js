/** Compiles a component, or a module that uses runes. A package's component carries its own styles. */
export default function compile(/** @type {any} */ { file, source, inPackage }, /** @type {any} */ { svelte }) {
  try {
    const { js, css } = file.endsWith(".svelte")
      ? svelte.compile(source, { filename: file, css: inPackage ? "injected" : "external" })
      : svelte.compileModule(source, { filename: file });
    const styles = css?.code && !inPackage ? [{ code: css.code }] : [];
    return { code: js.code + (styles.length > 0 ? '\nimport "?style=0";' : ""), map: js.map, styles };
  } catch (/** @type {any} */ error) {
    const place = { line: error.start?.line, column: error.start?.column + 1 };
    throw Object.assign(new Error(error.message.split("\nhttps://")[0]), place);
  }
}
