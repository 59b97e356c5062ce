"use strict";
/* exported makeModuleClass */

/** node:module, with the underscored parts that tools for mocking and compiling replace. */
function makeModuleClass() {
  /** A function, since old code calls it as one. @this {any} @param {any} [parent] */
  function Made(id = "", parent = undefined) {
    const path = Files.parentOf(id);
    Object.assign(this, { id, path, exports: {}, filename: null, loaded: false, children: [], paths: [], parent });
    parent?.children?.push(this);
  }
  /** @type {any} */
  const Module = Object.defineProperty(Made, "name", { value: "Module" });

  /** @type {Api} */
  const methods = {
    require(id) {
      checkType(id, "string", "id");
      return Module._load(id, this);
    },
    load(filename) {
      Object.assign(this, { filename, paths: Resolver.modulePaths(Files.parentOf(filename)) });
      const ending = Object.keys(Module._extensions).findLast((ending) => filename.endsWith(ending));
      Module._extensions[ending ?? ".js"](this, filename);
      Object.assign(this, { loaded: true });
    },
    _compile(text, filename) {
      Loader.runCommon(this, filename, text);
    },
  };
  Object.assign(Module.prototype, methods);

  /** @type {Api} */
  const extensions = {
    ".js"(module, path) {
      if (module._compile === methods._compile) Loader.runCommon(module, path);
      else
        module._compile(
          Files.now(() => Files.text(path)),
          path,
        );
    },
    ".json"(module, path) {
      const text = Files.now(() => Files.text(path));
      try {
        Object.assign(module, { exports: JSON.parse(text.replace(/^\uFEFF/, "")) });
      } catch (error) {
        throw new SyntaxError(`${path}: ${/** @type {Error} */ (error).message}`, { cause: error });
      }
    },
    ".node": (_, path) => unavailable(`The native add-on ${path}`, "only JavaScript and WebAssembly run here")(),
  };

  /** @type {Api} */
  const statics = {
    _resolveFilename(request, parent, _isMain, options) {
      const here = (/** @type {string} */ folder) => Builtins.get("path").resolve(folder, "[eval]");
      const from = options?.paths?.length ? here(options.paths[0]) : (parent?.filename ?? here("."));
      const found = Files.now(
        () => Resolver.resolve(request, from, "require"),
        () => Loader.foreseeAround(request, from),
      );
      return found === `node:${request}` ? request : found;
    },
    _load(request, parent, isMain) {
      const filename = Module._resolveFilename(request, parent, isMain);
      if (Module._cache[filename]) return Module._cache[filename].exports;
      if (Builtins.has(filename)) return Builtins.get(filename);
      const module = (Module._cache[filename] = new Module(filename, parent));
      if (isMain) Process.object.mainModule = Object.assign(module, { id: "." });
      try {
        module.load(filename);
      } finally {
        if (!module.loaded) delete Module._cache[filename];
      }
      return module.exports;
    },
    requireFor(module) {
      /** @type {Fn} */
      const resolve = (request, options) => Module._resolveFilename(request, module, false, options);
      Object.assign(resolve, { paths: () => module.paths });
      const require = (/** @type {string} */ id) => module.require(id);
      return Object.assign(require, { resolve, main: Process.object.mainModule, cache: Module._cache, extensions });
    },
    createRequire(from) {
      const path = String(from).startsWith("file:") ? Builtins.get("url").fileURLToPath(from) : from;
      return Module.requireFor(Object.assign(new Module(path), { filename: path }));
    },
    _nodeModulePaths: (folder) => Resolver.modulePaths(folder),
    isBuiltin: (name) => Builtins.has(name),
    syncBuiltinESMExports() {},
    findSourceMap() {},
    enableCompileCache: () => ({ status: 0 }),
    register: unavailable("module.register", "TypeScript runs without a loader"),
  };
  Object.assign(Module, statics, { Module, _cache: Object.create(null), _extensions: extensions, globalPaths: [] });
  return lazily(Module, { builtinModules: () => Builtins.names });
}
