"use strict";

/**
 * A file, or a folder if it has children.
 * @typedef {object} FolderEntry
 * @property {string} name
 * @property {string} path
 * @property {number} size
 * @property {FolderEntry} [parent]
 * @property {Set<FolderEntry>} [children]
 * @property {FolderEntry[]} [sorted] the children in order, until one comes or goes
 */

/** @typedef {{entry: FolderEntry, depth: number, position: number, siblings: number}} FolderRow */

/** The workspace's paths as nested folders, kept up to date by the core's events. */
App.Folders = (() => {
  const { Bridge, Current } = App;

  /** @type {FolderEntry} */
  const root = { name: "", path: "", size: 0, children: new Set() };
  const folders = new Map([["", root]]);
  /** @type {Map<string, FolderEntry>} */
  const files = new Map();
  /** @type {Intl.Collator | undefined} */
  let collator;
  /** Making the collator takes some 20 ms, so an empty tree does without. @param {string} a @param {string} b */
  const compare = (a, b) => (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);

  /** Makes an entry, and each folder above it that is missing. @param {string} path @returns {FolderEntry} */
  function make(path) {
    const slash = path.lastIndexOf("/");
    const above = path.slice(0, Math.max(slash, 0));
    const parent = folders.get(above) ?? make(above);
    const entry = { name: path.slice(slash + 1), path, size: 0, parent };
    if (!parent.children) folders.set(above, Object.assign(parent, { children: new Set() }));
    parent.children?.add(entry);
    parent.sorted = undefined;
    return entry;
  }

  /** @param {{path: string, size: number}} file */
  function put({ path, size }) {
    const entry = files.get(path) ?? make(path);
    entry.size = size;
    files.set(path, entry);
  }

  /** Takes an entry out, and each folder that this leaves empty. @param {FolderEntry} entry */
  function prune(entry) {
    const { parent, path } = entry;
    if (!parent) return;
    (entry.children ? folders : files).delete(path);
    parent.children?.delete(entry);
    parent.sorted = undefined;
    if (!parent.children?.size) prune(parent);
  }

  /** @param {Core.Files} update */
  function apply({ reset, put: added = [], removed = [] }) {
    if (reset) {
      Object.assign(root, { children: new Set(), sorted: undefined });
      folders.clear();
      folders.set("", root);
      files.clear();
    }
    for (const path of removed) prune(files.get(path) ?? root);
    added.forEach(put);
  }

  /** @param {FolderEntry} folder */
  function childrenOf(folder) {
    return (folder.sorted ??= [...(folder.children?.values() ?? [])].sort(
      (a, b) => Number(!a.children) - Number(!b.children) || compare(a.name, b.name),
    ));
  }

  /** Every entry that is not inside a closed folder. @param {(folder: FolderEntry) => boolean} isOpen */
  function rows(isOpen) {
    /** @type {FolderRow[]} */
    const all = [];
    /** @param {FolderEntry} folder @param {number} depth */
    const walk = (folder, depth) =>
      childrenOf(folder).forEach((entry, position, { length }) => {
        all.push({ entry, depth, position, siblings: length });
        if (entry.children && isOpen(entry)) walk(entry, depth + 1);
      });
    walk(root, 0);
    return all;
  }

  /** The files whose path holds each of the words. @param {string} words @returns {FolderRow[]} */
  function matching(words) {
    const wanted = words.toLowerCase().split(/\s+/);
    return [...files.values()]
      .filter(({ path }) => wanted.every((word) => path.toLowerCase().includes(word)))
      .map((entry, position, { length }) => ({ entry, depth: 0, position, siblings: length }));
  }

  Bridge.on("files", apply);
  Current.onWorkspaceChange(() => apply({ reset: true }));

  return { rows, matching, count: () => files.size, has: (/** @type {string} */ path) => files.has(path) };
})();
