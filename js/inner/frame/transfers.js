"use strict";
/* exported Transfers */

/** Files that go into the page and come out of it. */
const Transfers = (() => {
  const CHOOSER = "input[type=file]";

  /** The input is often hidden behind a label or inside a drop zone. @param {Element} element */
  function chooserOf(element) {
    const near = [element, element.closest("label")?.control, element.querySelector(CHOOSER)];
    return /** @type {HTMLInputElement | undefined} */ (near.find((candidate) => candidate?.matches(CHOOSER)));
  }

  /** @param {{selector?: string, path: string, type: string}} request */
  async function upload({ selector = CHOOSER, path, type }) {
    const element = Find.matches(selector)[0] ?? Find.one(selector).element;
    const { blobs = [] } = await Host.ask("bytes", { path });
    const file = new File(blobs, path.split(/[/\\]/).at(-1) ?? path, { type: type.split(";")[0] });
    const dataTransfer = new DataTransfer();
    const input = chooserOf(element);
    if (input?.matches(":disabled")) throw new Error(`${Find.name(input)} is disabled, so it took no file.`);
    for (const each of [...(input?.multiple ? (input.files ?? []) : []), file]) dataTransfer.items.add(each);
    if (input) {
      input.files = dataTransfer.files;
      for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
      return `Gave ${file.name} to ${Find.name(input)}.`;
    }
    const drag = (/** @type {string} */ name) =>
      element.dispatchEvent(new DragEvent(name, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
    drag("dragenter");
    if (drag("dragover")) throw new Error(`${Find.name(element)} is no file input, and takes no drop.`);
    drag("drop");
    return `Dropped ${file.name} on ${Find.name(element)}.`;
  }

  /** Hands a file to the pane, where only the user can save it. @param {URL} url @param {string} name */
  async function download(url, name) {
    name ||= (url.protocol.startsWith("http") && url.pathname.split("/").at(-1)) || "download";
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`status ${response.status}`);
      await Host.ask("download", { name }, [new Uint8Array(await response.arrayBuffer())]);
    } catch (error) {
      Host.tell({ kind: "error", text: `the download "${name}" failed: ${Inspect.show(error)}` });
    }
  }

  return { upload, download };
})();
