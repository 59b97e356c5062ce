"use strict";
/* exported rewriteModule */

/**
 * @typedef {object} EsModule
 * @property {string} code a generator for strict mode, which first hands over its exports and then runs
 * @property {{specifier: string, names: string[], star: boolean}[]} requests
 * @property {boolean} awaits at its top level
 */

/** The names that a pattern or a declaration binds. @param {any} node @returns {string[]} */
function boundNames(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name];
  if (node.type === "Property") return boundNames(node.value);
  const parts = node.declarations ?? node.properties ?? node.elements ?? [node.id ?? node.left ?? node.argument];
  return parts.flatMap(boundNames);
}

/** @param {any} node @param {(child: any, key: string) => void} visit */
function eachChild(node, visit) {
  for (const key in node) {
    const value = node[key];
    if (Array.isArray(value)) for (const item of value) item && visit(item, key);
    else if (typeof value?.type === "string") visit(value, key);
  }
}

/** The names that `var` declares under a node, but not in its functions. @param {any} node @param {string[]} [names] */
function hoistedNames(node, names = []) {
  if (node.kind === "var") names.push(...boundNames(node));
  else if (!/Function|Expression|Class/.test(node.type)) eachChild(node, (child) => hoistedNames(child, names));
  return names;
}

/** The names that a node declares for the code inside it. @param {any} node @returns {string[]} */
function declaredBy(node) {
  /** @param {any[]} statements */
  const declared = (statements) => statements.filter((it) => it?.type.endsWith("Declaration")).flatMap(boundNames);
  if (node.params) return [...boundNames(node.id), ...node.params.flatMap(boundNames), ...hoistedNames(node.body)];
  if (node.type === "BlockStatement" || node.type === "StaticBlock") return declared(node.body);
  if (node.type === "SwitchStatement") return declared([...node.cases].flatMap((it) => it.consequent));
  if (node.type === "CatchClause") return boundNames(node.param);
  if (node.type === "ClassExpression") return boundNames(node.id);
  return node.type.startsWith("For") ? declared([node.init ?? node.left]) : [];
}

/**
 * Rewrites an ES module as a function, line for line. An engine's own modules could be neither required nor mocked.
 * Each use of an import reads the other module's namespace, so bindings stay live.
 * @param {string} code @param {any} tree acorn's @returns {EsModule}
 */
function rewriteModule(code, tree) {
  /** @type {[start: number, end: number, text: string][]} */
  const edits = [];
  /** @type {EsModule["requests"]} */
  const requests = [];
  /** The expression that stands for each imported name. @type {Map<string, string>} */
  const imported = new Map();
  /** @type {[name: string, local: string][]} */
  const exported = [];
  /** @type {Set<number>} */
  const statementStarts = new Set();
  let awaits = false;

  /** @param {any} node */
  const nameOf = (node) => node.name ?? node.value;
  /** @param {number} start @param {number} end */
  const replace = (start, end, text = ";") =>
    edits.push([start, end, text + code.slice(start, end).replace(/[^\n]/g, "")]);
  /** @param {string} space @param {string} name */
  const member = (space, name) => (/^[\w$]+$/.test(name) ? `${space}.${name}` : `${space}[${JSON.stringify(name)}]`);

  /** @param {any} node an import, or an export from another module */
  function link(node) {
    const space = `$${requests.length}_`;
    const request = { specifier: node.source.value, names: /** @type {string[]} */ ([]), star: false };
    requests.push(request);
    if (node.exported) exported.push([nameOf(node.exported), space]);
    else request.star = node.type === "ExportAllDeclaration";
    for (const it of node.specifiers ?? []) {
      if (it.exported) exported.push([nameOf(it.exported), member(space, nameOf(it.local))]);
      else if (it.type === "ImportNamespaceSpecifier") imported.set(it.local.name, space);
      else {
        request.names.push(it.imported ? nameOf(it.imported) : "default");
        imported.set(it.local.name, member(space, request.names[request.names.length - 1]));
      }
    }
    replace(node.start, node.end);
  }

  /** @param {any} node */
  function exportDefault({ start, end, declaration }) {
    const named = declaration.type.endsWith("Declaration") && declaration.id;
    const keywords = /^export\b[^]*?\bdefault/.exec(code.slice(start, declaration.start))?.[0] ?? "";
    exported.push(["default", named ? declaration.id.name : "$default_"]);
    if (named) return replace(start, declaration.start);
    if (declaration.type === "FunctionDeclaration") {
      const parameters = code.indexOf("(", declaration.start);
      replace(start, declaration.start);
      return replace(parameters, parameters, " $default_");
    }
    replace(start, start + keywords.length, ";const $default_ =");
    return replace(end, end);
  }

  /** @param {any} node @param {any} parent @param {string} key */
  function rewriteUse(node, parent, key) {
    if (key === "label" || ((key === "property" || key === "key") && !parent.computed)) return;
    const target = /** @type {string} */ (imported.get(node.name));
    const called = (key === "callee" && parent.type === "CallExpression") || key === "tag";
    // A statement that began with a bracket would continue the one before it.
    const call = `${statementStarts.has(node.start) ? "0," : ""}(0,${target})`;
    replace(node.start, node.end, parent.shorthand ? `${node.name}:${target}` : called ? call : target);
  }

  /** @param {any} node @param {any} parent @param {string} key @param {string[]} hidden imports @param {boolean} top */
  function visit(node, parent, key, hidden, top) {
    if (node.type === "Identifier") {
      if (imported.has(node.name) && !hidden.includes(node.name)) rewriteUse(node, parent, key);
      return;
    }
    if (node.type === "MetaProperty")
      return void (node.meta.name === "import" && replace(node.start, node.end, "$meta_"));
    if (node.type === "ImportExpression") replace(node.start, node.start + "import".length, "$mport");
    if (node.type === "ExpressionStatement") statementStarts.add(node.start);
    if (top && (node.type === "AwaitExpression" || node.await || node.kind === "await using")) awaits = true;
    const more = imported.size ? declaredBy(node).filter((name) => imported.has(name)) : [];
    const inner = more.length ? [...hidden, ...more] : hidden;
    eachChild(node, (child, key) => visit(child, node, key, inner, top && !node.params));
  }

  const statements = [...tree.body];
  statements.filter((node) => node.source).forEach(link);
  for (const node of statements.filter((node) => !node.source)) {
    if (node.type === "ExportDefaultDeclaration") exportDefault(node);
    else if (node.type === "ExportNamedDeclaration") {
      for (const name of boundNames(node.declaration)) exported.push([name, name]);
      for (const it of node.specifiers)
        exported.push([nameOf(it.exported), imported.get(it.local.name) ?? it.local.name]);
      replace(node.start, node.declaration?.start ?? node.end);
      if (!node.declaration) continue;
    }
    visit(node.declaration ?? node, node, "body", [], true);
  }

  let [body, at] = ["", 0];
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    body += code.slice(at, start) + text;
    at = end;
  }
  const getters = exported.map(([name, local]) => `[${JSON.stringify(name)},()=>${local}]`);
  const spaces = [...requests.keys()].map((n) => `$${n}_`);
  const head = `let ${[...spaces, "$_"]};`;
  const handOver = `$link_([${getters}],(all)=>{[${spaces}]=all});yield;`;
  const kind = awaits ? "async function*" : "function*";
  return { code: `${kind}($link_,$meta_,$mport){${head}${handOver}${body}${code.slice(at)}\n}`, requests, awaits };
}
