"use strict";
/* exported Address */

/**
 * Where the page believes it is. The real location is about:srcdoc and cannot be replaced, so the
 * linker points the page's code at `__location` instead. Only the fragment is the real one.
 */
const Address = (() => {
  const BACK_MS = 3000;
  const realPush = history.pushState.bind(history);
  const realReplace = history.replaceState.bind(history);
  const realGo = history.go.bind(history);
  /** The current history entry: its address without the fragment, and how many of this page's lie before it. */
  let entry = { address: "", depth: 0 };
  /** @type {{open: (url: string) => void, back: () => void, moved?: (url: string, depth: number) => void}} */
  let travel;

  /** @param {string} url */
  const withoutHash = (url) => url.split("#")[0];
  const href = () => entry.address + location.hash;

  /** The page's HTML begins with it. */
  const ownBase = () => document.getElementsByTagName("base").item(0);

  /** @param {typeof entry} next */
  function enter(next) {
    entry = next;
    ownBase()?.setAttribute("href", entry.address);
    travel.moved?.(href(), entry.depth);
  }

  /** @param {boolean} push @param {unknown} state @param {string | URL | null} [to] */
  function record(push, state, to) {
    const url = new URL(to ?? href(), href());
    if (!Net.inWorkspace(url.href)) throw new DOMException(`${url} is of another origin.`, "SecurityError");
    const next = { address: withoutHash(url.href), depth: entry.depth + Number(push) };
    (push ? realPush : realReplace)({ entry: next, state }, "", withoutHash(location.href) + url.hash);
    enter(next);
  }

  /** Does what following a link does. @param {string | URL} to */
  function go(to, replace = false) {
    const url = new URL(to, href());
    if (!url.href.includes("#") || withoutHash(url.href) !== entry.address) travel.open(url.href);
    else if (replace) location.replace(withoutHash(location.href) + (url.hash || "#"));
    else location.hash = url.hash || "#";
  }

  function makeLocation() {
    const standIn = {
      assign: (/** @type {string} */ to) => go(to),
      replace: (/** @type {string} */ to) => go(to, true),
      reload: () => travel.open(href()),
      toString: href,
    };
    for (const part of ["href", "origin", "protocol", "host", "hostname", "port", "pathname", "search", "hash"]) {
      Object.defineProperty(standIn, part, {
        enumerable: true,
        get: () => Reflect.get(new URL(href()), part),
        set(value) {
          if (part === "hash") location.hash = value;
          else go(part === "href" ? value : Object.assign(new URL(href()), { [part]: value }));
        },
      });
    }
    return standIn;
  }

  /** Each real entry carries its address beside the page's own state, which is all that the page sees. */
  function standInForHistory() {
    const stampOf = Patch.getter(PopStateEvent.prototype, "state", (stamp) => (stamp?.entry ? stamp.state : stamp));
    Patch.getter(History.prototype, "state", (stamp) => (stamp?.entry ? stamp.state : stamp));
    history.pushState = (state, _title, url) => record(true, state, url);
    history.replaceState = (state, _title, url) => record(false, state, url);
    history.go = (steps = 0) => {
      if (steps === 0) travel.open(href());
      else if (entry.depth + steps < 0) travel.back();
      else realGo(steps);
    };
    history.back = () => history.go(-1);
    addEventListener("popstate", (event) => {
      if (!event.isTrusted) return;
      const known = stampOf(event)?.entry;
      enter(known ?? { address: entry.address, depth: entry.depth + 1 });
      if (!known) record(false, null);
    });
  }

  /** @param {string} url @param {typeof travel} ways how to get to another page */
  function start(url, ways) {
    travel = ways;
    entry = { address: withoutHash(url), depth: 0 };
    record(false, null, url);
    standInForHistory();
    const standIn = makeLocation();
    for (const owner of [window, document]) Object.defineProperty(owner, "__location", { get: () => standIn, set: go });
    // A router would take that <base> for the app's own, and so the current route for the root.
    Patch.method(Document.prototype, "querySelector", (self, [selector], real) => {
      const found = real(selector);
      return found instanceof HTMLBaseElement && found === ownBase() ? self.querySelectorAll(selector).item(1) : found;
    });
    // Code that reaches the real location through a variable still hands it to URL as a base.
    window.URL = new Proxy(URL, {
      construct: (Real, [to, base], Made) => Reflect.construct(Real, [to, /^about:/.test(base) ? href() : base], Made),
    });
  }

  /** The browser's back button. @param {boolean} hasEarlier whether other pages came before this one */
  async function back(hasEarlier) {
    if (entry.depth === 0 && !hasEarlier) throw new Error("There is no earlier page to go back to.");
    const arrived = entry.depth > 0 && new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    history.back();
    if (arrived && !(await Promise.race([arrived, Pace.sleep(BACK_MS).then(() => false)])))
      throw new Error("The page did not go back.");
    return "Went back.";
  }

  return { start, href, go, back };
})();
