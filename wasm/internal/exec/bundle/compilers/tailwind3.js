/** Compiles a sheet with Tailwind 3, entering below the part of it that reads the disk. */
export default async function compile(/** @type {any} */ input, /** @type {any} */ tools) {
  const { file, files, classes, preflight } = input;
  const postcss = tools.postcss.default;
  tools.core.corePlugins.preflight = (/** @type {any} */ { addBase }) => addBase(postcss.parse(preflight).nodes);
  const config = tools.resolveConfig.default(tools.config?.default ?? {});
  config.blocklist ??= [];

  /** @type {Map<unknown, string>} */
  const names = new Map();
  /** Parses a sheet with its imports in place, as Vite hands it to Tailwind. @param {string} name */
  function parse(name, within = [name]) {
    const root = postcss.parse(files[name].text);
    names.set(root.source.input, name);
    root.walkAtRules("import", (/** @type {any} */ rule) => {
      const found = files[name].imports?.[/^["'](.*)["']$/.exec(rule.params)?.[1] ?? ""];
      if (found) rule.replaceWith(within.includes(found) ? [] : parse(found, [...within, found]).nodes);
    });
    return root;
  }
  const content = [{ content: (classes ?? []).join("\n"), extension: "html" }];
  const setup = (/** @type {any} */ context) => () => context.createContext(config, content);
  try {
    const root = parse(file);
    root.walkAtRules("config", (/** @type {any} */ rule) => void rule.remove());
    return {
      code: (await postcss([tools.features.default(setup)]).process(root, { from: undefined, map: false })).css,
    };
  } catch (/** @type {any} */ error) {
    const [, name] = [...names].find(([source]) => /** @type {any} */ (source).css === error.source) ?? [];
    throw Object.assign(new Error(error.reason ?? error.message), {
      file: name,
      line: error.line,
      column: error.column,
    });
  }
}
