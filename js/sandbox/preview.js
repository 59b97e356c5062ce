"use strict";

// The page's part of a preview: it puts a frame on the stage, and carries Go's questions to it.
(() => {
  const { Assets, Bridge, Frame } = App;

  /** @typedef {{iframe: HTMLIFrameElement, ask: Awaited<ReturnType<typeof Frame.connect>>}} Mount */

  /** A frame that has not started by then is taken to share a process with a page that hangs. */
  const [STUCK_MS, PROCESS_END_MS] = [2000, 1500];
  /** Of a larger download, the core learns only the name and the size. */
  const MAX_READ = 4 << 20;
  /** @type {Map<string, Mount>} by workspace */
  const mounted = new Map();
  /** @type {string[] | undefined} */
  let texts;
  /** How long after a key the user counts as typing. */
  const TYPING_MS = 1000;
  let lastKey = { key: "", at: -Infinity };
  /** The number of Go's questions that frames have yet to answer. */
  let asking = 0;

  // An empty frame keeps the browser's process for sandboxed frames alive from one page to the next,
  // and with it the packages that it has compiled.
  const keepAlive = Object.assign(Frame.create("", ""), { hidden: true, srcdoc: "" });
  Bridge.on("preview", ({ state }) => state === "closed" && keepAlive.remove());
  Bridge.on("restart", () => keepAlive.remove());

  /** @param {number} ms @returns {Promise<void>} */
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** The code that runs ahead of the app's, as the body of a function. */
  async function runtime() {
    texts ??= await Promise.all([Assets.text("guest"), Assets.text("frame")]);
    return { guest: texts[0], code: texts.join("\n") };
  }

  Bridge.provide("preview.runtime", async () => ({ value: await runtime() }));

  // The call lasts as long as the frame: Go ends it to take the frame down.
  Bridge.provide("preview.mount", async ({ workspace, csp, size, first, files, ...launch }, context) => {
    const { signal, blobs } = context;
    const { guest, code } = await runtime();
    signal.throwIfAborted();
    const start = {
      ...launch,
      guest,
      html: new TextDecoder().decode(blobs[0]),
      libraries: blobs.slice(1 + files.length).map((code) => new TextDecoder().decode(code)),
      files: files.map((/** @type {object} */ file, /** @type {number} */ i) => ({ ...file, bytes: blobs[i + 1] })),
    };
    const program = `${code}\nSite.preview(port, start);\n//# sourceURL=buttercup`;
    const over = new Promise((resolve) => signal.addEventListener("abort", resolve));

    /** @type {CallContext["ask"]} */
    async function serve(name, args, blobs) {
      if (name === "indexedDB") return { value: await Assets.text("indexeddb"), blobs: [] };
      if (name !== "download") return context.ask(name, args, blobs);
      const file = { name: String(Object(args).name).slice(0, 200), bytes: blobs?.[0] ?? new Uint8Array() };
      App.PreviewView.offer(workspace, file);
      const size = file.bytes.length;
      return context.ask(name, { name: file.name, size }, size > MAX_READ ? [] : [file.bytes]);
    }

    /** @returns {Promise<Mount>} */
    async function open(patient = false) {
      const iframe = Frame.create(csp, "allow-scripts allow-forms allow-pointer-lock allow-modals");
      iframe.allow = "autoplay *; fullscreen *; gamepad *";
      App.PreviewView.place(workspace, iframe, first ? size : null);
      over.then(() => App.PreviewView.remove(iframe));
      const started = Frame.connect(iframe, { program, start }, { ...context, ask: serve });
      const ask = await (patient ? started : Promise.race([started, sleep(STUCK_MS)]));
      if (ask) return { iframe, ask };
      keepAlive.remove();
      iframe.remove();
      await sleep(PROCESS_END_MS);
      signal.throwIfAborted();
      return open(true);
    }

    const mount = await open();
    mounted.set(workspace, mount);
    if (!keepAlive.isConnected) document.body.append(keepAlive);
    await over;
    if (mounted.get(workspace) === mount) mounted.delete(workspace);
  });

  Bridge.provide("preview.ask", async ({ workspace, name, args }) => {
    const mount = mounted.get(workspace);
    if (!mount) throw new Error("the frame was closed");
    if (name === "point") return mount.ask(name, args); // It waits for the user, who may well focus the page.
    asking++;
    try {
      return await mount.ask(name, name === "capture" ? { library: await Assets.text("snapdom") } : args);
    } finally {
      asking--;
    }
  });

  // A frame simulates its focus (js/inner/frame/focus.js), but cannot cover every way to the real one. If it takes
  // the keyboard while the agent is at work in it or the user is typing, and not by the user's click, it is taken back.
  addEventListener("keydown", ({ key }) => (lastKey = { key, at: performance.now() }), true);
  addEventListener("focusout", ({ target, relatedTarget }) => {
    const typing = performance.now() - lastKey.at < TYPING_MS;
    if (relatedTarget || !(target instanceof HTMLElement) || target.closest("#panel-preview")) return;
    if (typing && lastKey.key === "Tab") return;
    if (!asking && !(typing && lastKey.key !== "Enter")) return;
    setTimeout(async () => {
      const iframe = document.activeElement;
      if (!iframe?.matches("#preview-stage iframe")) return;
      const mount = [...mounted.values()].find((mount) => mount.iframe === iframe);
      const pressed = await mount?.ask("justPressed").catch(() => {});
      if (!pressed?.value && document.activeElement === iframe) target.focus({ preventScroll: true });
    });
  });
})();
