"use strict";

/**
 * The open file: an editor, a picture, or a word on why it is neither. Each workspace keeps its own, so that
 * switching loses no typing, and unsaved text is dropped only when the user says so.
 */
App.Viewer = (() => {
  const { Assets, Bridge, Dialog, Dom, Figure, Folders, Panels, Toast, Tree } = App;

  /**
   * @typedef {object} Open
   * @property {string} path
   * @property {string} version of the file that is shown; "" once it is deleted
   * @property {HTMLElement} node
   * @property {CodeEditor} [editor]
   * @property {Core.Opened | "deleted"} [conflict] what became of the file under unsaved text
   * @property {Promise<unknown>} [busy] a save or a move of our own, whose events are no news
   */

  const saveButton = Dom.typed("file-save", HTMLButtonElement);
  const note = Dom.id("file-note");
  /** @type {Map<string, Open>} By workspace. */
  const opened = new Map();
  let workspace = "";
  /** Counts the files asked for, so that a slow one does not cover a later one. */
  let asked = 0;

  const current = () => opened.get(workspace);
  /** @param {Open | undefined} file */
  const unsaved = (file) => Boolean(file?.editor?.changed());

  function drawState() {
    const file = current();
    saveButton.hidden = !file?.editor;
    saveButton.disabled = !unsaved(file);
    Dom.id("file-path").textContent = Dom.id("file-path").title = file?.path ?? "";
    Dom.id("file-preview").hidden = !/\.html?$/i.test(file?.path ?? "");
    Dom.id("file-unsaved").hidden = !unsaved(file);
  }

  /** @param {Open} file */
  function drawConflict(file) {
    const gone = file.conflict === "deleted";
    const text = gone ? "This file was deleted" : "This file was changed";
    note.replaceChildren(
      Dom.make("p", {}, `${text} while you were editing it.`),
      Dom.button("SAVE MINE", () => save(file, true).catch(Toast.fail)),
      Dom.button("DISCARD MINE", () => (gone ? put(undefined) : load(file.path).catch(Toast.fail))),
    );
  }

  function draw() {
    const file = current();
    const body = Dom.id("file-body");
    Dom.id("viewer").hidden = !file;
    note.hidden = !file?.conflict;
    if (file?.conflict) drawConflict(file);
    if (body.firstChild !== file?.node) Dom.fill(body, file ? [file.node] : []);
    drawState();
  }

  /** Replaces the open file, without asking. @param {Open | undefined} file */
  function put(file) {
    const hadFocus = Dom.id("viewer").contains(document.activeElement);
    current()?.editor?.destroy();
    if (file) opened.set(workspace, file);
    else opened.delete(workspace);
    draw();
    Tree.select(file?.path ?? "");
    if (hadFocus) Tree.focus();
  }

  /** @param {string} path @param {Core.Opened} found @returns {Promise<Open>} */
  async function build(path, found) {
    const { kind, text = "", version } = found;
    if (kind !== "text") return { path, version, node: await Figure.draw(path, found) };
    await Assets.script("editor");
    const editor = App.createCodeEditor({ path, text, onChange: drawState });
    return { path, version, editor, node: editor.dom };
  }

  /** @param {string} path */
  async function load(path) {
    const [turn, before] = [++asked, current()?.editor?.text()];
    const file = await build(path, await Bridge.command("files.open", { path }));
    if (turn === asked && before === current()?.editor?.text()) put(file);
    else file.editor?.destroy();
  }

  /** @param {Open} file @param {boolean} [overwrite] whether to replace what someone else has saved meanwhile */
  async function save(file, overwrite = false) {
    await file.busy;
    if (!file.editor || !(unsaved(file) || overwrite)) return;
    if (file !== current()) throw new Error(`${file.path} is in another workspace. Switch back to save it.`);
    if (file.conflict && !overwrite) throw new Error(`${file.path} has changed. Choose SAVE MINE or DISCARD MINE.`);
    const { path, editor, conflict } = file;
    const [text, version] = [editor.text(), conflict === "deleted" ? "" : (conflict ?? file).version];
    const saving = Bridge.command("files.save", { path, text, version }).then((saved) => {
      Object.assign(file, { version: saved.version, conflict: undefined });
      editor.markSaved(text);
      draw();
    });
    file.busy = saving.catch(() => {});
    await saving;
  }

  /** @returns {Promise<boolean>} whether the open file may go */
  async function mayLeave() {
    const file = current();
    await file?.busy;
    if (!file || !unsaved(file)) return true;
    const choices = [
      { label: file.conflict ? "SAVE MINE" : "SAVE", run: () => save(file, true) },
      { label: "DISCARD", run() {} },
    ];
    return (await Dialog.show(`Save your changes to ${file.path}?`, [], choices)) && file === current();
  }

  /** Brings the open file up to date with the workspace, unless that would take typing away. @param {Open} file */
  async function refresh(file) {
    await file.busy;
    const { path } = file;
    /** @type {Core.Opened | undefined} */
    const found = Folders.has(path) ? await Bridge.command("files.open", { path }) : undefined;
    if (file !== current() || path !== file.path) return;
    if (found?.version === file.version) file.conflict = undefined;
    else if (unsaved(file)) file.conflict = found ?? "deleted";
    else if (!found) return put(undefined);
    else if (!file.editor || found.kind !== "text") return load(path);
    else {
      file.editor.replace(found.text ?? "");
      Object.assign(file, { version: found.version, conflict: undefined });
    }
    draw();
  }

  /** @param {string} path @param {{focus?: boolean}} [options] */
  async function open(path, { focus = false } = {}) {
    if (path === current()?.path) return current()?.editor?.focus();
    if (!(await mayLeave())) return;
    await load(path).catch(Toast.fail);
    if (focus) current()?.editor?.focus();
  }

  /** Keeps the open file open through a move of it or of its folder. @param {string} from @param {string} to @param {Promise<unknown>} move */
  async function follow(from, to, move) {
    const file = current();
    if (!file || !`${file.path}/`.startsWith(`${from}/`)) return move;
    const moved = move.then(() => {
      file.path = to + file.path.slice(from.length);
      drawState();
      Tree.select(file.path);
    });
    file.busy = moved.catch(() => {});
    return moved;
  }

  function saveCurrent() {
    const file = current();
    if (file) save(file).catch(Toast.fail);
  }

  /** A preview shows what is saved, so it saves first. */
  async function preview() {
    const file = current();
    if (!file) return;
    await save(file);
    Panels.show("preview");
    await Bridge.command("preview.open", { path: file.path });
  }

  Bridge.on("workspaces", (/** @type {Core.Workspaces} */ { active, list }) => {
    for (const id of opened.keys()) if (!list.some((one) => one.id === id)) opened.delete(id);
    if (active === workspace) return;
    workspace = active;
    asked++;
    draw();
    Tree.select(current()?.path ?? "");
  });
  Bridge.on("files", (/** @type {Core.Files} */ { reset, put = [], removed = [] }) => {
    const file = current();
    if (!file || !(reset || removed.includes(file.path) || put.some(({ path }) => path === file.path))) return;
    refresh(file).catch(Toast.fail);
  });

  saveButton.onclick = () => {
    current()?.editor?.focus();
    saveCurrent();
  };
  Dom.id("file-preview").onclick = () => preview().catch(Toast.fail);
  Dom.id("file-close").onclick = async () => (await mayLeave()) && put(undefined);
  addEventListener("beforeunload", (event) => [...opened.values()].some(unsaved) && event.preventDefault());

  return { open, follow, save: saveCurrent, path: () => current()?.path ?? "" };
})();
