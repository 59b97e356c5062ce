/// <reference path="../guest/host.js" />
/// <reference path="../guest/inspect.js" />
/// <reference path="../guest/net.js" />
/// <reference path="../guest/watch.js" />
"use strict";
/* exported Site */

/**
 * @typedef {object} Launch
 * @property {string} address the page's URL in the workspace
 * @property {string} html the linked page, which begins with its <base>
 * @property {string[]} libraries classic scripts that run before it
 * @property {Shipped[]} files
 * @property {string} [site] the folder that the address "/" stands for
 * @property {string} guest the text of js/inner/guest, for workers
 */

/** Makes a document behave as a page on a server, in a preview or in an exported file. */
const Site = (() => {
  const WAIT_MS = 5000;
  const EMPTY_MS = 800;
  let hasEarlier = false;

  /** @param {{selector?: string, ms?: number}} request */
  async function wait({ selector, ms = selector ? WAIT_MS : 1000 }) {
    if (!selector) return Pace.sleep(ms).then(() => `Waited ${ms} ms.`);
    for (const until = performance.now() + ms; ; await Pace.sleep(50)) {
      try {
        return `${Find.name(Find.one(selector).element)} is there.`;
      } catch (error) {
        if (error instanceof DOMException || performance.now() > until) throw error;
      }
    }
  }

  /** @type {Record<string, (request: any) => string | Promise<string>>} The navigate tool's actions. */
  const ACTIONS = {
    inspect: (request) => Outline.inspect(request),
    text: (request) => Outline.text(request),
    click: (request) => Pointer.click(request, "Clicked"),
    double_click: (request) => Pointer.click(request, "Double-clicked"),
    right_click: (request) => Pointer.click(request, "Right-clicked"),
    hover: (request) => Pointer.hover(request),
    drag: (request) => Pointer.drag(request),
    scroll: (request) => Pointer.scroll(request),
    type: (request) => Keyboard.type(request),
    key: (request) => Keyboard.press(request),
    back: () => Address.back(hasEarlier),
    evaluate: (request) => Evaluate.run(request),
    upload: (request) => Transfers.upload(request),
    styles: (request) => Styles.describe(request),
    wait,
  };

  /** @param {{action: string}} request */
  async function act(request) {
    Focus.agentActs();
    Person.agentActs();
    try {
      return { told: await ACTIONS[request.action](request) };
    } catch (error) {
      return { told: error instanceof Error ? error.message : String(error), refused: true };
    }
  }

  /** A page that is empty at first may be about to fill: it is given a second look before it is called empty. */
  async function scene() {
    await Pace.rest();
    for (let waited = 0; waited < EMPTY_MS && Outline.empty(); waited += 100) await Pace.sleep(100);
    return Outline.scene();
  }

  /** @type {Asker} */
  async function serve(name, args) {
    if (name === "justPressed") return { value: Focus.justPressed() };
    if (name === "ping") return {};
    if (name === "point") return { value: await Point.wait(args) };
    if (name === "capture") return Pace.driving(Capture.take(args));
    return { value: await (name === "act" ? Pace.driving(act(args)) : Pace.driving(scene())) };
  }

  /** As with a script element, a fault is reported and the page goes on. @param {string} code */
  function runScript(code) {
    try {
      (0, eval)(code);
    } catch (error) {
      reportError(error);
    }
  }

  /**
   * Replaces the document with the page. Opening it drops every listener, so they are added afterwards.
   * @param {Launch} launch @param {Parameters<typeof Address.start>[1]} travel @param {() => void} prepare
   */
  function write({ address, html, libraries, files, site, guest }, travel, prepare) {
    document.open();
    Files.ship(files, site);
    Address.start(address, travel);
    Net.start(Address.href);
    Xhr.start();
    Elements.start();
    Workers.start(guest);
    prepare();
    addEventListener("load", () => document.getElementById(location.hash.slice(1))?.scrollIntoView());
    libraries.forEach(runScript);
    document.write(html);
    document.close();
  }

  /** @param {MessagePort} port @param {Launch & {storage: Parameters<typeof StandIns.start>[0], sealed: boolean, hasEarlier: boolean, byHand: boolean}} launch */
  async function preview(port, launch) {
    Host.connect(Host.line(port, serve));
    ({ hasEarlier } = launch);
    const travel = {
      open: (/** @type {string} */ url) => Host.tell({ kind: "open", text: url }),
      back: () => Host.tell({ kind: "back" }),
      moved: (/** @type {string} */ url, /** @type {number} */ depth) => Host.tell({ kind: "route", text: url, depth }),
    };
    await Databases.start(launch, launch.storage.indexedDB);
    await Pace.layout();
    write(launch, travel, () => {
      Watch.start(Components.current);
      Point.start();
      Person.start(launch.byHand);
      StandIns.start(launch.storage);
      Links.start(true);
      [Pace, Focus, Pointer, Capture, Components, Emptiness].forEach((part) => part.start());
      addEventListener("pagehide", (event) => event.isTrusted && Host.tell({ kind: "left" }));
      // No Content-Security-Policy governs WebRTC.
      if (launch.sealed) Object.assign(window, { RTCPeerConnection: undefined, webkitRTCPeerConnection: undefined });
      Host.tell({ kind: "started" });
    });
  }

  return { preview, write };
})();
