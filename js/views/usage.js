"use strict";

// The storage meters on KEYS, and ERASE EVERYTHING.
(() => {
  const { Bridge, Current, Dom, Format, Panels, Toast } = App;

  /** @param {string} id @param {Core.Space} space */
  function drawSpace(id, { used, capacity }) {
    Dom.typed(id, HTMLMeterElement).value = capacity ? used / capacity : 0;
    Dom.id(`${id}-text`).textContent = capacity
      ? `${Format.bytes(used)} of ${Format.bytes(capacity)}`
      : "not available";
  }

  async function refresh() {
    if (Panels.current() !== "keys") return;
    const note = Dom.id("storage-note");
    try {
      const { local, database, persistent } = await Bridge.command("storage.usage", Current.where());
      drawSpace("storage", local);
      drawSpace("database", database);
      note.textContent = persistent
        ? "The browser has promised to keep this data."
        : "The browser may clear this data when the disk runs low. BACKUP, on FILES, saves a copy.";
    } catch (error) {
      note.textContent = Toast.reason(error);
    }
  }

  Panels.onShow("keys", refresh);
  Bridge.on("workspaces", refresh);
  Dom.id("erase").onclick = () => Toast.command("storage.erase", Current.where());
})();
