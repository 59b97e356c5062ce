/** Reads what the linker needs from vite.config. Its plugins are the stand-ins of stubs.js, which only say their names. */
export default async function read(/** @type {any} */ { command, mode, env }, /** @type {any} */ { config }) {
  globalThis.__buttercup.env = env;
  const given = config.default;
  const all = await (typeof given === "function" ? given({ command, mode }) : given);
  const alias = all.resolve?.alias ?? {};
  const rows = Array.isArray(alias)
    ? alias
    : Object.entries(alias).map(([find, replacement]) => ({ find, replacement }));
  const input = (all.build?.rolldownOptions ?? all.build?.rollupOptions)?.input ?? all.input ?? [];
  const plugins = (await Promise.all((all.plugins ?? []).flat(Infinity))).flat(Infinity).filter(Boolean);
  const source = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  const sass = all.css?.preprocessorOptions?.scss?.additionalData;
  return {
    config: {
      aliases: rows.map(({ find, replacement }) => ({
        find: find.source ?? find,
        isPattern: find instanceof RegExp,
        replacement: String(replacement),
      })),
      plugins: plugins.map((plugin) => plugin.package ?? `"${plugin.name}"`),
      define: Object.fromEntries(Object.entries(all.define ?? {}).map(([key, to]) => [key, source(to) ?? "undefined"])),
      root: all.root,
      base: all.base,
      envDir: all.envDir || undefined,
      publicDir: all.publicDir || undefined,
      outDir: all.build?.outDir,
      pages: typeof input === "string" ? [input] : Object.values(input),
      isLibrary: Boolean(all.build?.lib),
      sassPrelude: typeof sass === "string" ? sass : undefined,
    },
  };
}
