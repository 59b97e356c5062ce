"use strict";

/** The editor's unsaved texts, which the core stores beside their files so that they outlast the page. */
App.Buffers = (() => {
  const { Bridge, Current, Outbox } = App;

  /** @type {Map<string, Map<string, () => Core.Buffer>>} By workspace and path. */
  const kept = new Map();

  /** @param {string} workspace @param {string} path */
  const keyOf = (workspace, path) => `buffer ${workspace}/${path}`;

  /** A buffer belongs to no chat. @param {string} workspace @param {string} path @param {() => Core.Buffer} read */
  function keep(workspace, path, read) {
    kept.get(workspace)?.set(path, read);
    Outbox.save(keyOf(workspace, path), () => ({
      name: "buffer.keep",
      args: { workspace, chat: "", byId: true, ...read() },
    }));
  }

  /** @param {string} workspace @param {string} path */
  function drop(workspace, path) {
    if (!kept.get(workspace)?.delete(path)) return;
    Outbox.save(keyOf(workspace, path), () => ({
      name: "buffer.drop",
      args: { workspace, chat: "", byId: true, path },
    }));
  }

  // Only a workspace's first list counts: after it, the page knows better.
  Bridge.on("buffers", ({ workspace = "", buffers }) => {
    const byPath = kept.get(workspace) ?? new Map((buffers ?? []).map((buffer) => [buffer.path, () => buffer]));
    for (const entry of kept.has(workspace) ? [] : Outbox.list()) {
      if (entry.name === "buffer.keep" && entry.args.workspace === workspace)
        byPath.set(entry.args.path, () => entry.args);
    }
    kept.set(workspace, byPath);
  });
  Bridge.on("workspaces", () => {
    for (const workspace of kept.keys()) if (!Current.exists({ workspace })) kept.delete(workspace);
  });

  return {
    keep,
    drop,
    /** @param {string} workspace @param {string} path */
    get: (workspace, path) => kept.get(workspace)?.get(path)?.(),
    /** @param {string} workspace */
    paths: (workspace) => [...(kept.get(workspace)?.keys() ?? [])],
  };
})();
