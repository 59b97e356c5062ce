"use strict";
/* exported TestSources */

/** Compiles a project's files as its test runner would, line for line. */
const TestSources = (() => {
  const STYLE = /\.(css|s[ac]ss|less|styl)$/;
  const ASSET = /\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|webm|wav)$/;
  const HOISTED = /\bvi(?:test)?\s*\.\s*(?:mock|unmock|hoisted)\s*[(<]/;

  /** @param {any} node @returns {any} the call of vi.mock or its like that an expression is */
  function hoistedCall(node) {
    const call = node?.type === "AwaitExpression" ? node.argument : node;
    const { object, property } = call?.callee ?? {};
    return /^vi(test)?$/.test(object?.name) && /^(mock|unmock|hoisted)$/.test(property.name) ? call : undefined;
  }

  /**
   * Has vi.mock run before the imports. Each such statement becomes a function that the first line calls.
   * Then that line imports the modules into the variables in which rewriteModule keeps them.
   * @param {string} code @param {string} placeholder a module that has every export
   */
  function hoist(code, placeholder) {
    /** @param {string} text */
    const parse = (text) => engine.libraries.acorn().parse(text, { ecmaVersion: "latest", sourceType: "module" });
    let [text, at, calls, imports, request] = ["", 0, "", "", -1];
    /** @param {any} node @param {string} other */
    const replace = (node, other) => ((text += code.slice(at, node.start) + other), (at = node.end));
    /** @param {any} node */
    const written = (node) => code.slice(node.start, node.end);
    for (const node of parse(code).body) {
      if (node.source) request++;
      const declared = node.declarations?.length === 1 ? node.declarations[0] : undefined;
      const call = hoistedCall(declared?.init ?? node.expression);
      if (node.type === "ImportDeclaration" && node.source.value !== "vitest") {
        replace(node.source, JSON.stringify(placeholder));
        imports += `$${request}_=await import(${node.source.raw});`;
      } else if (call) {
        const [first] = call.arguments;
        const whole = declared ? `(${written(declared)})` : written(node);
        const body =
          first?.type === "ImportExpression" ? whole.replace(written(first), () => written(first.source)) : whole;
        replace(node, `;${declared ? `var ${boundNames(node)};` : ""}async function $hoisted${node.start}_(){${body}}`);
        calls += `await $hoisted${node.start}_();`;
      }
    }
    const hoisted = calls + imports + text + code.slice(at);
    return rewriteModule(hoisted, parse(hoisted));
  }

  /** Jest's tests are CommonJS, whatever they look like. @param {string} source @param {string} path */
  function asCommon(source, path) {
    const syntax = /\.[cm]?ts$/.test(path) ? ["typescript"] : path.endsWith(".tsx") ? ["typescript", "jsx"] : ["jsx"];
    const options = { jsxRuntime: "automatic", production: true, disableESTransforms: true };
    // They are globals already, and only the global jest.mock is hoisted.
    const text = source.replace(/^import\s*\{[\w\s,]*\}\s*from\s*["']@jest\/globals["']/m, (it) =>
      it.replace(/./g, " "),
    );
    try {
      return engine.libraries.sucrase().transform(text, { ...options, transforms: [...syntax, "imports", "jest"] })
        .code;
    } catch (error) {
      const { message, loc } = /** @type {any} */ (error);
      throw loc ? Stacks.syntaxError(message, path, source, loc) : error;
    }
  }

  /** @param {string} runner */
  function install(runner) {
    const { compile } = Compiler;
    const placeholder = Borrowed.module(() => new Proxy({}, { has: () => true }));
    /** @param {string} path @param {string} value */
    const exporting = (path, value) => ({ source: "", code: `module.exports=${value}//${encodeURI(path)}` });
    Compiler.compile = (source, path, asModule) => {
      if (/\.(vue|svelte)$/.test(path)) unavailable(`Testing ${path}`, "the test runner has no compiler for it")();
      if (runner === "jest") {
        const common = Borrowed.isOwn(path) && !asModule && !/\bimport\.meta\b/.test(source);
        return common
          ? { source, code: asCommon(source.replace(/^\uFEFF?(#!.*)?/, ""), path) }
          : compile(source, path, asModule);
      }
      if (STYLE.test(path)) {
        const names = `new Proxy({},{get:(_,name)=>typeof name=="string"&&name!="__esModule"?"_"+name+"_":undefined})`;
        return exporting(path, path.includes(".module.") ? names : '""');
      }
      if (ASSET.test(path)) return exporting(path, JSON.stringify(path));
      const compiled = compile(source, path, asModule);
      if (compiled.esm && Borrowed.isOwn(path) && HOISTED.test(source))
        compiled.esm = hoist(compiled.code, placeholder);
      return compiled;
    };
  }

  return { install };
})();
