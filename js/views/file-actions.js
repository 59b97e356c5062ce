"use strict";

/** Making, renaming and deleting by hand. Each is one undo step, so deleting does not ask first. */
App.FileActions = (() => {
  const { Bridge, Dialog, Dom, Toast, Viewer } = App;

  async function create() {
    let made = "";
    const asked = Dialog.askText({ title: "Path of the new file", label: "CREATE" }, async (path) => {
      await Bridge.command("files.save", { path, text: "", version: "" });
      made = path;
    });
    if (await asked) Viewer.open(made, { focus: true });
  }

  /** @param {string} from a file or a folder */
  function rename(from) {
    Dialog.askText({ title: `Rename or move ${from}`, label: "RENAME", value: from }, async (to) => {
      if (to !== from) await Viewer.follow(from, to, Bridge.command("files.move", { from, to }));
    });
  }

  /** @param {string} path a file or a folder */
  async function remove(path) {
    if (await Toast.command("files.delete", { path })) Toast.show(`Deleted ${path}. UNDO brings it back.`);
  }

  Dom.id("file-new").onclick = create;
  Dom.id("file-rename").onclick = () => rename(Viewer.path());
  Dom.id("file-delete").onclick = () => remove(Viewer.path());

  return { rename, remove };
})();
