"use strict";

/** window.buttercup, which sends the same commands as the controls do; docs/scripting.md describes it. */
App.Api = (() => {
  const { Bridge, Current } = App;

  /** @type {PromiseWithResolvers<void>} Settled by boot.js, once the core runs and saved state is loaded. */
  const started = Promise.withResolvers();
  started.promise.catch(() => {}); // the banner reports it; only a script that awaits it should see it again

  /** What a call acts on. `map` and `onclick` pass a number or an event here, which names nothing. @param {Core.Where} [where] */
  function target(where) {
    if (typeof where === "string") throw new TypeError(`"${where}" is not a place: pass {workspace, chat}`);
    const { workspace = "", chat = "" } = where ?? {};
    if (!workspace && !chat) return Current.where();
    if (!workspace) return { workspace: Current.where().workspace, byId: true, chat: String(chat) };
    return { workspace: String(workspace), chat: String(chat || "") };
  }

  /** @param {Core.Done} done */
  const outcome = ({ ok, text }) => ({ ok, text });

  const buttercup = {
    ready: started.promise,
    /** @param {Record<string, unknown>} settings */
    configure: async (settings = {}) => outcome(await Bridge.command("configure", { ...target(), settings })),
    /** @param {string} line @param {Core.Where} [where] */
    send: async (line, where) => outcome(await Bridge.command("send", { ...target(where), line })),
    /** @param {Core.Where} [where] */
    stop: async (where) => Bridge.command("stop", target(where)),
    on: Bridge.onAny,
    files: {
      /** @param {Core.Where} [where] */
      list: async (where) => Bridge.command("files.list", target(where)),
      /** @param {string} path @param {Core.Where} [where] */
      read: async (path, where) => Bridge.command("files.read", { ...target(where), path }),
      /** @param {string} path @param {Core.Where} [where] */
      bytes: async (path, where) => Bridge.bytes({ ...target(where), path }),
      /** @param {Record<string, string | Uint8Array>} files @param {Core.Where} [where] */
      async write(files, where) {
        const blobs = Object.entries(files).map(([path, content]) => {
          if (typeof content === "string") return new TextEncoder().encode(content);
          if (content instanceof Uint8Array) return content;
          throw new TypeError(`${path}: a file's content is a string or a Uint8Array`);
        });
        await Bridge.command("files.write", { ...target(where), paths: Object.keys(files) }, blobs);
      },
    },
  };
  Object.assign(window, { buttercup });

  return { started };
})();
