"use strict";

/** Files in and out. The page only reads bytes; the core decides what is taken, and answers in the transcript. */
App.Transfer = (() => {
  const { Bridge, Dialog, Dom, Format, Panels, Toast, Transcript, Viewer } = App;

  /** @typedef {{path: string, file: File}} Offered */

  /** Thousands of reads at once run out of file handles. */
  const READS_AT_ONCE = 64;

  /** @param {File} file */
  async function bytesOf(file) {
    try {
      return new Uint8Array(await file.arrayBuffer());
    } catch (cause) {
      throw new Error(`${file.name} could not be read, so nothing was added: ${Toast.reason(cause)}`, { cause });
    }
  }

  /** @param {Offered[]} offered */
  async function take(offered) {
    if (offered.length === 0) return Toast.show("There are no files in that.");
    const files = offered.map(({ path, file }) => ({ path, size: file.size }));
    /** @type {{take: number[] | null, skipped: string[] | null}} */
    const plan = await Bridge.command("files.plan", { files });
    const taken = (plan.take ?? []).map((index) => offered[index]);
    const blobs = [];
    while (blobs.length < taken.length) {
      Toast.show(`Reading ${Format.count(taken.length - blobs.length, "file")}…`);
      const batch = taken.slice(blobs.length, blobs.length + READS_AT_ONCE);
      blobs.push(...(await Promise.all(batch.map(({ file }) => bytesOf(file)))));
    }
    Toast.hide();
    Transcript.follow();
    await Bridge.command("files.import", { paths: taken.map(({ path }) => path), skipped: plan.skipped }, blobs);
  }

  /** @param {string} button @param {string} input */
  function connectPicker(button, input) {
    const picker = Dom.typed(input, HTMLInputElement);
    Dom.id(button).onclick = () => picker.click();
    picker.onchange = () => {
      const offered = [...(picker.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      picker.value = "";
      take(offered).catch(Toast.fail);
    };
  }

  function exportPage() {
    const value = /\.html?$/i.test(Viewer.path()) ? Viewer.path() : "index.html";
    Dialog.askText({ title: "Which page is to be one HTML file?", label: "EXPORT", value }, (path) => {
      Bridge.command("send", { line: `/export html ${path}` }).then(({ ok }) => ok || Panels.showChat(), Toast.fail);
    });
  }

  connectPicker("pick-files", "import");
  connectPicker("pick-folder", "import-folder");
  Dom.id("export-zip").onclick = () => Toast.command("export", { what: "zip" });
  Dom.id("export-backup").onclick = () => Toast.command("export", { what: "backup" });
  Dom.id("export-html").onclick = exportPage;

  return { bytesOf, take };
})();
