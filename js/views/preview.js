"use strict";

/** @typedef {{width: number, height: number}} FrameSize Zero fills the pane. */

/** The PREVIEW pane. Each workspace has a frame and a console of its own; the active one's are in view. */
App.PreviewView = (() => {
  const { Bridge, Current, Dom, Drafts, Format, Panels, PreviewNotices, Prompt, Remembered, Toast } = App;

  const MAX_LINES = 500;
  /** Changes that come closer together than this cause one reload. */
  const SETTLE_MS = 300;
  /** @type {Record<string, FrameSize>} */
  const SIZES = {
    FIT: { width: 0, height: 0 },
    PHONE: { width: 390, height: 844 },
    DESKTOP: { width: 1024, height: 768 },
  };

  const fresh = () => ({
    iframe: /** @type {HTMLIFrameElement | null} */ (null),
    size: SIZES.DESKTOP,
    ...{ path: "", state: "closed", why: "", calls: "", faults: 0, stale: false, hadKeyboard: false },
    ...{ route: "", pointing: false, news: PreviewNotices.none() },
    lines: Dom.make("ol"),
  });
  /** @type {Map<string, ReturnType<typeof fresh>>} */
  const previews = new Map();
  /** @type {Set<string>} The active workspace's HTML files. */
  const pages = new Set();
  let active = "";
  /** The size for a page that asks for none: the user's last choice. */
  let chosen = SIZES.DESKTOP;

  /** @param {string} workspace */
  function of(workspace) {
    const preview = previews.get(workspace) ?? fresh();
    previews.set(workspace, preview);
    return preview;
  }

  const open = () => Toast.command("preview.open", { ...Current.where(), path: picker.value });
  const reload = () => Toast.command("preview.reload", Current.where());
  const picker = Dom.make("select", { id: "preview-page", ariaLabel: "Page to preview", onchange: open });
  const giveKeyboard = () => of(active).iframe?.focus();
  /** Linking can take long, so a user who has gone on to something else keeps the keyboard. */
  const start = () =>
    (of(active).iframe && picker.value === of(active).path ? reload() : open()).then(
      () => document.activeElement === run && giveKeyboard(),
    );
  const run = Dom.button("RUN", start, { id: "preview-run" });
  const shut = () => Toast.command("preview.close", Current.where()).then(() => run.focus());
  const close = Dom.button("CLOSE", shut, { title: "End the page, also if it hangs" });
  const auto = Dom.button("AUTO", toggleAuto, {
    className: "quiet",
    title: "Reload by itself when a file changes",
    ariaPressed: String(Remembered.get("autoReload") === "on"),
  });
  const point = Dom.button("POINT", togglePointing, {
    id: "preview-point",
    className: "quiet",
    title: "Choose an element of the page, to put it in the prompt",
  });
  const sizes = Object.entries(SIZES).map(([name, size]) => {
    const choose = () => ((of(active).size = chosen = size), draw());
    return { size, button: Dom.button(name, choose, { className: "quiet" }) };
  });
  const full = Dom.button("FULL SCREEN", () => stage.requestFullscreen().then(giveKeyboard, Toast.fail), {
    className: "quiet",
  });
  const notice = Dom.make("div", { className: "blank" });
  const stage = Dom.make("div", { id: "preview-stage" }, notice, PreviewNotices.list);
  const errorCount = Dom.span("faults", "");
  const facts = Dom.span("facts title", "");
  const log = Dom.make("div", {
    id: "preview-console",
    role: "log",
    ariaLabel: "Console",
    ariaLive: "off",
    tabIndex: 0,
  });
  const wipe = Dom.button("CLEAR STORAGE", () => Toast.command("preview.clearStorage", Current.where()), {
    className: "quiet",
    title: "Empty the localStorage, cookies and IndexedDB of this workspace's pages",
  });
  const drawer = Dom.make(
    "details",
    { id: "preview-drawer", ontoggle: () => log.scrollTo(0, log.scrollHeight) },
    Dom.make("summary", {}, Dom.span("legend", "CONSOLE"), errorCount, facts),
    log,
    wipe,
  );
  const controls = Dom.make("div", { className: "sizes" }, ...sizes.map(({ button }) => button), full, point, auto);
  Dom.id("panel-preview").append(
    Dom.make("div", { className: "toolbar" }, picker, run, close, controls),
    stage,
    drawer,
  );

  function toggleAuto() {
    auto.ariaPressed = String(auto.ariaPressed !== "true");
    Remembered.set("autoReload", auto.ariaPressed === "true" ? "on" : "");
    reloadSoon();
  }

  let settling = 0;
  function reloadSoon() {
    clearTimeout(settling);
    if (auto.ariaPressed !== "true" || !of(active).stale) return;
    settling = window.setTimeout(
      () => Toast.command("preview.reload", { ...Current.where(), ifStale: true }),
      SETTLE_MS,
    );
  }

  async function togglePointing() {
    const [preview, where] = [of(active), Current.where()];
    if (preview.pointing) return Toast.command("preview.point", { ...where, cancel: true });
    preview.pointing = true;
    draw();
    giveKeyboard();
    const words = await Bridge.command("preview.point", where).catch(Toast.fail);
    preview.pointing = false;
    draw();
    if (!words) return;
    Drafts.giveBack(where, words);
    if (Current.is(where)) Prompt.focus();
  }

  /** Gives each frame its size, and scales it down to lie within the stage. */
  function layOut() {
    for (const [workspace, { iframe, size }] of previews) {
      if (!iframe) continue;
      const front = workspace === active;
      const fills = front ? size.width === 0 || document.fullscreenElement === stage : false;
      const { width, height } = fills
        ? { width: stage.clientWidth, height: stage.clientHeight }
        : size.width
          ? size
          : SIZES.DESKTOP;
      const scale = Math.min(1, stage.clientWidth / width, stage.clientHeight / height);
      Object.assign(iframe.style, { width: `${width}px`, height: `${height}px`, scale: String(scale) });
      Object.assign(iframe, { id: front ? "preview" : "", tabIndex: front ? 0 : -1, ariaHidden: String(!front) });
      if (!front) continue;
      const { route, calls } = of(active);
      const zoom = scale < 1 ? ` at ${Math.round(scale * 100)}%` : "";
      facts.textContent = [route === "/" ? "" : route, calls, `${width}×${height}${zoom}`].filter(Boolean).join(" · ");
    }
  }

  /** What the stage says while it has no frame. @param {ReturnType<typeof fresh>} preview */
  function placeholder({ state, path, why }) {
    if (state !== "closed") return [`Linking ${path}…`, ""];
    if (why) return ["The preview was closed", `The cause: ${why}.`];
    if (pages.size > 0) return ["Nothing is running", "Choose a page and press RUN, or ask the agent to preview it."];
    return ["Nothing to preview yet", "Ask for a page, a game or a chart, and it runs here."];
  }

  function drawPicker() {
    const wanted = of(active).path || picker.value || "index.html";
    Dom.fill(
      picker,
      [...pages].sort().map((path) => new Option(path, path, false, path === wanted)),
    );
  }

  function drawErrorCount() {
    const { faults } = of(active);
    errorCount.textContent = faults ? Format.count(faults, "error") : "";
  }

  function draw() {
    const preview = of(active);
    const [headline, advice] = placeholder(preview);
    notice.replaceChildren(Dom.make("strong", {}, headline), advice);
    notice.hidden = Boolean(preview.iframe);
    picker.disabled = run.disabled = pages.size === 0;
    full.disabled = point.disabled = !preview.iframe;
    close.hidden = !preview.iframe && preview.state === "closed";
    point.ariaPressed = String(preview.pointing);
    PreviewNotices.draw(preview.news, reload);
    run.textContent = preview.iframe ? "RELOAD" : "RUN";
    run.className = !preview.iframe || preview.stale ? "primary" : "";
    run.title = preview.iframe && preview.stale ? "Files have changed since this page was loaded" : "";
    for (const { size, button } of sizes) {
      button.ariaPressed = String(size.width === preview.size.width && size.height === preview.size.height);
    }
    if (log.firstChild !== preview.lines) log.replaceChildren(preview.lines);
    facts.textContent = preview.calls;
    drawErrorCount();
    layOut();
  }

  /** Notes whether the frame had the keyboard, which the page that a link leads to then gets. @param {HTMLIFrameElement} iframe */
  function takeDown(iframe) {
    const hadKeyboard = document.activeElement === iframe;
    for (const preview of previews.values()) {
      if (preview.iframe === iframe) Object.assign(preview, { iframe: null, hadKeyboard });
    }
    App.Frame.remove(iframe);
  }

  /** Brings the pane to the front, unless that would cover what the user is working in. */
  function reveal() {
    const busy = document.activeElement?.matches("#panels :is(input, textarea, [contenteditable])");
    if (!busy && !Panels.narrow()) Panels.show("preview");
  }

  Bridge.on("preview", ({ workspace = "", path, state, text = "" }) => {
    const preview = Object.assign(of(workspace), { state, why: text, stale: false }, path && { path });
    Object.assign(preview, { route: "", news: PreviewNotices.none() });
    if (state === "linking") {
      preview.lines.replaceChildren();
      preview.faults = 0;
    }
    if (workspace !== active) return;
    drawPicker();
    draw();
  });

  Bridge.on("previewPage", ({ workspace = "", route, empty = false, notice = "" }) => {
    Object.assign(Object.assign(of(workspace), { route }).news, { empty, notice });
    draw();
  });

  let scrolling = false;
  Bridge.on("console", ({ workspace = "", kind, text, fault }) => {
    const preview = of(workspace);
    preview.lines.append(Dom.make("li", { className: fault ? "fault" : kind }, text));
    if (preview.lines.childElementCount > MAX_LINES) preview.lines.firstChild?.remove();
    if (fault) preview.faults++;
    if (fault) preview.news.error ||= text;
    if (scrolling) return;
    scrolling = true;
    queueMicrotask(() => {
      scrolling = false;
      drawErrorCount();
      PreviewNotices.draw(of(active).news, reload);
      if (drawer.open && !log.matches(":hover")) log.scrollTo(0, log.scrollHeight);
    });
  });

  Bridge.on("modelCalls", ({ workspace = "", used, allowed, tokens }) => {
    of(workspace).calls = `model calls ${used} of ${allowed}, ${tokens} tokens`;
    draw();
  });

  Current.onWorkspaceChange(() => {
    active = Current.where().workspace;
    pages.clear();
    drawPicker();
    draw();
  });

  Bridge.on("files", ({ reset, put, removed }) => {
    if (reset) pages.clear();
    else of(active).stale = true;
    for (const path of removed ?? []) pages.delete(path);
    for (const { path } of put ?? []) if (/\.html?$/i.test(path)) pages.add(path);
    drawPicker();
    draw();
    reloadSoon();
  });
  Bridge.on("status", ({ phase }) => phase === "idle" && reloadSoon());

  Bridge.on("restart", () => {
    previews.clear();
    draw();
  });

  new ResizeObserver(layOut).observe(stage);
  draw();

  return {
    /**
     * Puts a workspace's new frame on the stage.
     * @param {string} workspace @param {HTMLIFrameElement} iframe
     * @param {FrameSize | null} size what a new preview asks for; null for a further page of the same one
     */
    place(workspace, iframe, size) {
      const preview = of(workspace);
      if (preview.iframe) takeDown(preview.iframe);
      if (preview.hadKeyboard && !size) {
        iframe.addEventListener("load", () => document.activeElement === document.body && iframe.focus(), {
          once: true,
        });
      }
      preview.iframe = Object.assign(iframe, { title: "Preview" });
      if (size) preview.size = size.width ? size : workspace === active ? chosen : SIZES.DESKTOP;
      if (size && workspace === active) reveal();
      draw();
      stage.append(iframe);
    },
    /** @param {string} workspace @param {PreviewNews["file"]} file */
    offer(workspace, file) {
      of(workspace).news.file = file;
      draw();
    },
    /** @param {HTMLIFrameElement} iframe */
    remove(iframe) {
      takeDown(iframe);
      draw();
    },
  };
})();
