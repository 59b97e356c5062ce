/** Compiles Solid's JSX, and leaves types in place. Solid 1 has a Babel preset, and later versions a plugin. */
export default function compile(/** @type {any} */ { file, source }, /** @type {any} */ { babel, preset, plugin }) {
  const language = file.endsWith(".tsx") ? "ts" : "js";
  try {
    const { code, map } = babel.transform(source, {
      filename: file,
      sourceMaps: true,
      highlightCode: false,
      parserOpts: { plugins: language === "ts" ? ["jsx", "typescript"] : ["jsx"] },
      ...(preset ? { presets: [preset.default] } : { plugins: [plugin.default] }),
    });
    return { code, map, language };
  } catch (/** @type {any} */ error) {
    const message = error.message.split("\n")[0].replace(/^\S*: | \(\d+:\d+\):?$/g, "");
    throw Object.assign(new Error(message), { line: error.loc?.line, column: error.loc?.column + 1 });
  }
}
