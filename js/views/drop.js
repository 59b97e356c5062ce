"use strict";

// Files dropped on the page. Pictures dropped on the conversation join the prompt, and a file dropped on
// TRACE is read as a trace; all else is imported.
// A drop on the viewer comes here twice; defaultPrevented marks the second time.
(() => {
  const { Attachments, Banner, Current, Dom, Toast, TracePanel, Transfer } = App;

  const chat = Dom.id("chat");
  /** @type {HTMLElement | undefined} */
  let marked;

  /** @param {HTMLElement} [zone] @param {string} [text] */
  function mark(zone, text = "") {
    if (marked !== zone) marked?.classList.remove("dropping");
    marked = zone;
    zone?.classList.add("dropping");
    zone?.setAttribute("data-drop", text);
  }

  /** @param {DragEvent} event @returns {DataTransferItem[]} the files that are ours to take */
  function filesOf({ dataTransfer, defaultPrevented }) {
    return defaultPrevented ? [] : [...(dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
  }

  /** @param {DragEvent} event */
  const overChat = (event) => event.composedPath().includes(chat);

  /** The panel or its tab. @param {DragEvent} event */
  const overTrace = ({ target }) => target instanceof Element && Boolean(target.closest("#panel-trace, #tab-trace"));

  /** @param {FileSystemEntry} entry @returns {Promise<{path: string, file: File}[]>} */
  async function walk(entry) {
    if (entry.isFile) {
      const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
      return [{ path: entry.fullPath.slice(1), file }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    // A folder is listed a hundred entries at a time, until none comes.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const entries = await new Promise((...settle) => reader.readEntries(...settle));
      if (entries.length === 0) return found.flat();
      found.push(...(await Promise.all(entries.map(walk))));
    }
  }

  /** @param {FileSystemHandle} handle @param {string} path @returns {Promise<{path: string, file: File}[]>} */
  async function walkHandle(handle, path = handle.name) {
    if (handle instanceof FileSystemFileHandle) return [{ path, file: await handle.getFile() }];
    const found = [];
    for await (const inner of /** @type {{values(): AsyncIterable<FileSystemHandle>}} */ (
      /** @type {unknown} */ (handle)
    ).values()) {
      found.push(walkHandle(inner, `${path}/${inner.name}`));
    }
    return (await Promise.all(found)).flat();
  }

  /**
   * An item can be read only while its event runs. One that is not on a disk has no entry.
   * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle>}} item
   */
  async function contents(item) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return file ? [{ path: file.name, file }] : [];
    // Chromium cannot list an entry for a page that was opened from disk.
    if (location.protocol === "file:" && item.getAsFileSystemHandle)
      return walkHandle(await item.getAsFileSystemHandle());
    return walk(entry);
  }

  /** @param {DragEvent} event */
  async function drop(event) {
    mark();
    const items = filesOf(event);
    if (items.length === 0) return;
    event.preventDefault();
    if (Banner.blocking()) return;
    const where = Current.where();
    const attach = overChat(event) && items.every(Attachments.accepts);
    try {
      if (overTrace(event)) return await TracePanel.open(where, (await Promise.all(items.map(contents))).flat());
      if (!attach) Toast.show("Looking through what you dropped…");
      const offered = (await Promise.all(items.map(contents))).flat();
      await (attach
        ? Attachments.add(
            where,
            offered.map(({ file }) => file),
          )
        : Transfer.take(where, offered));
    } catch (error) {
      Toast.fail(error);
    }
  }

  addEventListener("dragover", (event) => {
    const items = filesOf(event);
    if (items.length === 0) return mark();
    event.preventDefault();
    if (overChat(event) && items.every(Attachments.accepts)) mark(chat, "Attach to the prompt");
    else if (overTrace(event)) mark(Dom.id("panels"), "Read as a trace");
    else mark(overChat(event) ? chat : Dom.id("panels"), "Add to the workspace");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || mark());
  addEventListener("drop", drop);
  // Caught on its way down, or the editor would type the dropped file into the open one.
  Dom.id("viewer").addEventListener("drop", drop, { capture: true });
})();
