"use strict";

/** Making, renaming and deleting by hand. Each is one undo step, so deleting does not ask first. */
App.FileActions = (() => {
  const { Bridge, Current, Dialog, Dom, Toast, Viewer } = App;

  async function create() {
    const where = Current.where();
    let made = "";
    const asked = Dialog.askText({ title: "Path of the new file", label: "CREATE" }, async (path) => {
      made = (await Bridge.command("files.save", { ...where, path, text: "", version: "" })).path;
    });
    if ((await asked) && where.workspace === Current.where().workspace) Viewer.open(made, { focus: true });
  }

  /** @param {string} from a file or a folder */
  function rename(from) {
    const where = Current.where();
    Dialog.askText({ title: `Rename or move ${from}`, label: "RENAME", value: from, isPath: true }, async (to) => {
      if (to !== from) await Viewer.follow(where, from, to, Bridge.command("files.move", { ...where, from, to }));
    });
  }

  /** @param {string} path a file or a folder */
  async function remove(path) {
    if (await Toast.command("files.delete", { ...Current.where(), path }))
      Toast.show(`Deleted ${path}. UNDO brings it back.`);
  }

  /** A name, numbered until no file has it. @param {Core.Ids} where @param {string} name */
  async function freePath(where, name) {
    const taken = new Set((await Bridge.command("files.list", where))?.map((path) => path.toLowerCase()));
    let path = name;
    for (let n = 2; taken.has(path.toLowerCase()); n++) path = name.replace(/(\.[^.]*)?$/, `-${n}$1`);
    return path;
  }

  Dom.id("file-new").onclick = create;
  Dom.id("file-rename").onclick = () => rename(Viewer.path());
  Dom.id("file-delete").onclick = () => remove(Viewer.path());

  return { rename, remove, freePath };
})();
