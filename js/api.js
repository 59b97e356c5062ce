"use strict";

/** Settled by boot.js, once the core runs and saved state is loaded. */
App.Started = (() => {
  /** @type {() => void} */
  let resolve = () => {};
  /** @type {(error: unknown) => void} */
  let reject = () => {};
  /** @type {Promise<void>} */
  const promise = new Promise((...settlers) => ([resolve, reject] = settlers));
  promise.catch(() => {}); // the banner reports it; only a script that awaits it should see it again
  return { promise, resolve, reject };
})();

// window.buttercup sends the same commands as the controls do; docs/scripting.md describes it.
Object.assign(window, {
  buttercup: {
    ready: App.Started.promise,
    /** @param {Record<string, unknown>} settings */
    configure: (settings) => App.Bridge.command("configure", settings),
    /** @param {string} line */
    send: (line) => App.Bridge.command("send", { line }),
    stop: () => App.Bridge.command("stop"),
    on: App.Bridge.onAny,
    files: {
      list: () => App.Bridge.command("files.list"),
      /** @param {string} path */
      read: (path) => App.Bridge.command("files.read", { path }),
      /** @param {string} path */
      bytes: async (path) => (await App.Bridge.call("files.bytes", { path })).blobs[0],
      /** @param {Record<string, string | Uint8Array>} files */
      async write(files) {
        const blobs = Object.entries(files).map(([path, content]) => {
          if (typeof content === "string") return new TextEncoder().encode(content);
          if (content instanceof Uint8Array) return content;
          throw new TypeError(`${path}: a file's content is a string or a Uint8Array`);
        });
        await App.Bridge.command("files.write", { paths: Object.keys(files) }, blobs);
      },
    },
  },
});
