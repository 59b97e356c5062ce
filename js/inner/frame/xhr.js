"use strict";
/* exported Xhr */

/** XMLHttpRequest for workspace files: the answer is fetched, then played to the real request from a blob. */
const Xhr = (() => {
  /** @type {WeakMap<XMLHttpRequest, {method: string, url: URL}>} */
  const relayed = new WeakMap();
  const { open, send } = XMLHttpRequest.prototype;

  /** @param {XMLHttpRequest} xhr @param {any} body */
  async function relay(xhr, body) {
    const request = relayed.get(xhr);
    if (!request) return;
    const { method, url } = request;
    const response = await fetch(url, { method, body: /^(GET|HEAD)$/i.test(method) ? null : body });
    const blob = URL.createObjectURL(await response.blob());
    xhr.addEventListener("loadend", () => URL.revokeObjectURL(blob), { once: true });
    if (relayed.get(xhr) !== request) return;
    Object.defineProperty(xhr, "status", { value: response.status, configurable: true });
    open.call(xhr, "GET", blob, true);
    send.call(xhr);
  }

  function start() {
    Patch.method(XMLHttpRequest.prototype, "open", (xhr, [method, to, async = true, ...login], real) => {
      const url = new URL(to, Address.href());
      relayed.delete(xhr);
      delete xhr.status;
      if (!Net.relayed(url.href)) return real(method, to, async, ...login);
      if (async) relayed.set(xhr, { method, url });
      const blob = async ? "data:," : Files.ready(url);
      if (!blob) throw new Error(`A synchronous request for ${Files.pathOf(url)} cannot work here; use fetch.`);
      return real("GET", blob, async);
    });
    Patch.method(XMLHttpRequest.prototype, "send", (xhr, [body], real) =>
      relayed.has(xhr) ? void Host.track(relay(xhr, body)) : real(body),
    );
    Patch.method(XMLHttpRequest.prototype, "abort", (xhr, _args, real) => (relayed.delete(xhr), real()));
  }

  return { start };
})();
