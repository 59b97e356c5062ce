"use strict";

// The page's part of a preview: it puts a frame on the stage, and carries Go's questions to it.
(() => {
  /** @type {Map<string, {iframe: HTMLIFrameElement, ask: ReturnType<typeof Frame.connect>}>} by workspace */
  const mounted = new Map();

  /** The code that runs ahead of the app's, as the body of a function. */
  async function runtime() {
    const [guest, frame] = await Promise.all([Assets.text("guest"), Assets.text("frame")]);
    return { guest, code: `${guest}\n${frame}` };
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
      files: files.map((/** @type {object} */ file, /** @type {number} */ i) => ({ ...file, bytes: blobs[i + 1] })),
    };
    const iframe = Frame.create(csp, "allow-scripts allow-forms allow-pointer-lock");
    iframe.allow = "autoplay *; fullscreen *; gamepad *";
    PreviewView.place(workspace, iframe, first ? size : null);
    const program = `${code}\nSite.preview(port, start);\n//# sourceURL=buttercup`;
    const mount = { iframe, ask: Frame.connect(iframe, { program, start }, context) };
    mounted.set(workspace, mount);
    try {
      await Promise.all([mount.ask, new Promise((resolve) => signal.addEventListener("abort", resolve))]);
    } finally {
      if (mounted.get(workspace) === mount) mounted.delete(workspace);
      PreviewView.remove(iframe);
    }
  });

  Bridge.provide("preview.ask", async ({ workspace, name, args }) => {
    const mount = mounted.get(workspace);
    if (!mount) throw new Error("the frame was closed");
    const focused = document.activeElement;
    try {
      const ask = await mount.ask;
      return await ask(name, name === "capture" ? { library: await Assets.text("snapdom") } : args);
    } finally {
      // What the agent does in the frame must not take the keyboard from a user who is typing.
      const stolen = document.activeElement === mount.iframe && !mount.iframe.matches(":hover");
      if (stolen && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    }
  });
})();
