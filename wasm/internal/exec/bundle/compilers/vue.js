/** @param {any} error @param {{line: number}} [start] Where the text that the error counts in starts. */
function located(error, start = { line: 1 }) {
  const at = error.loc?.start ?? error.loc ?? error;
  const [message] = String(error.reason ?? error.message ?? error).split("\n\n");
  // A fault in a script has its line only in the excerpt that follows the message.
  const marked = /^(\d+) *\|.*\n +\| {2}( *)\^/m.exec(error.message);
  const place = marked
    ? { line: marked[1], column: marked[2].length + 1 }
    : { line: at.line + start.line - 1, column: at.column };
  return Object.assign(new Error(message.replace(/ \(\d+:\d+\)$/, "")), place);
}

/** Compiles a single-file component. `files` are those that its types may come from. */
export default async function compile(/** @type {any} */ input, /** @type {any} */ { vue }) {
  const { file, source, id, production: isProd, files } = input;
  const filename = "/" + file;
  const { descriptor, errors } = vue.parse(source, { filename });
  if (errors.length > 0) throw located(errors[0]);
  const { script, scriptSetup, template, styles } = descriptor;
  for (const block of [script, template, ...styles]) {
    const other = block?.type !== "script" && block?.lang && !/^(html|css|postcss)$/.test(block.lang);
    if (!other && !block?.src) continue;
    const message = `<${block.type} ${other ? `lang="${block.lang}"` : "src"}> is not supported`;
    throw located({ message, loc: block.loc });
  }
  const scoped = styles.some((/** @type {any} */ style) => style.scoped);
  const fs = {
    fileExists: (/** @type {string} */ name) => Object.hasOwn(files ?? {}, name.slice(1)),
    readFile: (/** @type {string} */ name) => files[name.slice(1)].text,
  };
  // In a build, a path from "/" is an import too, so that it works under any base.
  const templateOptions = { transformAssetUrls: { includeAbsolute: isProd } };
  let [code, map, bindings] = ["const __sfc__ = {};", undefined, undefined];
  if (script || scriptSetup) {
    const options = { id, isProd, fs, templateOptions, inlineTemplate: true, genDefaultAs: "__sfc__" };
    try {
      ({ content: code, map, bindings } = vue.compileScript(descriptor, options));
    } catch (error) {
      throw located(error);
    }
    if (!code.includes("__sfc__")) code = vue.rewriteDefault(code, "__sfc__", ["typescript"]); // before Vue 3.3
  }
  if (template && !scriptSetup) {
    const compilerOptions = { bindingMetadata: bindings, expressionPlugins: script?.lang ? ["typescript"] : [] };
    const options = { id, filename, isProd, scoped, slotted: descriptor.slotted, compilerOptions, ...templateOptions };
    const render = vue.compileTemplate({ ...options, source: template.content });
    if (render.errors.length > 0) throw located(render.errors[0], template.loc.start);
    code += `\n${render.code.replace("export function render", "function __render__")}\n__sfc__.render = __render__;`;
  }
  const sheets = [];
  for (const [index, style] of styles.entries()) {
    const sheet = vue.compileStyle({
      source: style.content,
      filename,
      id: `data-v-${id}`,
      scoped: style.scoped,
      isProd,
    });
    if (sheet.errors.length > 0) throw located(sheet.errors[0], style.loc.start);
    sheets.push({ code: "\n".repeat(style.loc.start.line - 1) + sheet.code, isModule: Boolean(style.module) });
    const name = JSON.stringify(style.module === true ? "$style" : style.module);
    code += style.module
      ? `\nimport __style${index} from "?style=${index}"; (__sfc__.__cssModules ??= {})[${name}] = __style${index};`
      : `\nimport "?style=${index}";`;
  }
  if (scoped) code += `\n__sfc__.__scopeId = "data-v-${id}";`;
  if (!isProd) code += `\n__sfc__.__file = ${JSON.stringify(file)};`;
  return { code: code + "\nexport default __sfc__;", map, styles: sheets, language: (scriptSetup ?? script)?.lang };
}
