"use strict";
/* exported Links */

/** Links and forms. A real navigation would be refused and leave the frame blank, so each is taken over. */
const Links = (() => {
  /**
   * Runs after the page's own listeners, also where one of them stops the event on its way up.
   * @param {string} type @param {(event: any) => void} act
   */
  function asDefault(type, act) {
    /** @param {Event} event */
    function follow(event) {
      const over = new AbortController();
      for (const node of event.composedPath()) {
        /** @param {Event} seen */
        const last = (seen) => {
          if (seen !== event || !(event.cancelBubble || node === window || !event.bubbles)) return;
          over.abort();
          if (!event.defaultPrevented) act(event);
        };
        node.addEventListener(type, last, { signal: over.signal });
      }
      setTimeout(() => over.abort());
    }
    addEventListener(type, follow, true);
  }

  /**
   * @param {HTMLFormElement} form @param {HTMLElement | null} submitter @param {boolean} framed
   * @returns {boolean} whether it was taken over
   */
  function submit(form, submitter, framed) {
    const attribute = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const method = (attribute("method") ?? "get").toLowerCase();
    const url = new URL(attribute("action") ?? "", Address.href());
    if (method === "dialog" || (!framed && !Net.inWorkspace(url.href))) return false;
    if (method === "post") {
      Host.tell({
        kind: "error",
        text: "a form was posted, but there is no server: handle submit and call preventDefault()",
      });
    } else if (url.protocol !== "javascript:") {
      url.search = new URLSearchParams(/** @type {any} */ (new FormData(form, submitter))).toString();
      Address.go(url);
    }
    return true;
  }

  /** @param {boolean} framed false in an exported file, where downloads and other sites work by themselves */
  function start(framed) {
    /** @param {Element} link @param {Event} event */
    function follow(link, event) {
      const url = URL.parse(link.getAttribute("href") ?? "", Address.href());
      if (!url || url.protocol === "javascript:" || (!framed && !Net.inWorkspace(url.href))) return;
      const name = link.getAttribute("download");
      if (name !== null && !framed) return link.setAttribute("href", Files.ready(url) ?? url.href);
      event.preventDefault();
      if (name === null) Address.go(url);
      else Host.track(Transfers.download(url, name));
    }

    asDefault("click", (/** @type {Event} */ event) => {
      const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
      if (link instanceof Element) follow(link, event);
    });
    asDefault("submit", (event) => submit(event.target, event.submitter, framed) && event.preventDefault());
    Patch.method(HTMLFormElement.prototype, "submit", (form, _args, real) => submit(form, null, framed) || real());
    // The click on a link that is in no document reaches no window.
    for (const name of ["click", "dispatchEvent"]) {
      Patch.method(HTMLAnchorElement.prototype, name, (link, args, real) => {
        if (link.isConnected || !link.matches("[href]")) return real(...args);
        const listener = (/** @type {Event} */ event) => follow(link, event);
        link.addEventListener("click", listener);
        const result = real(...args);
        link.removeEventListener("click", listener);
        return result;
      });
    }
  }

  return { start };
})();
