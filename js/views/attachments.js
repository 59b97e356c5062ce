"use strict";

/** Pictures that wait in the prompt: pasted, dropped or picked. The core scales them when they are sent. */
App.Attachments = (() => {
  const { Bridge, Current, Dom, Picker, Toast } = App;

  /** @typedef {{file: File, bytes: Uint8Array, kept?: string}} Picture `kept` is its path in the workspace */

  const list = Dom.id("attachments");
  const picker = Dom.typed("pictures", HTMLInputElement);
  /** @type {Map<string, Picture[]>} By chat. */
  const trays = new Map();

  /** @param {{type: string}} file */
  const accepts = ({ type }) => picker.accept.split(",").includes(type);
  /** @param {Core.Ids} where */
  const of = (where) => trays.get(Current.key(where)) ?? [];

  /** Pictures that were attached while the core started belong to the first chat. @param {Core.Ids} where @param {(old: Picture[]) => Picture[]} change */
  function update(where, change) {
    if (!where.workspace) where = Current.where();
    trays.set(Current.key(where), change(of(where)));
    if (Current.is(where)) drawTray();
  }

  function drawTray() {
    const where = Current.where();
    for (const image of list.querySelectorAll("img")) URL.revokeObjectURL(image.src);
    Dom.fill(
      list,
      of(where).map((picture) => draw(where, picture)),
    );
    list.hidden = of(where).length === 0;
  }

  /** @param {Core.Ids} where @param {Picture} picture */
  function draw(where, picture) {
    const { file, kept } = picture;
    const remove = () => {
      update(where, (old) => old.filter((other) => other !== picture));
      App.Prompt.focus();
    };
    return Dom.make(
      "li",
      {},
      Dom.make("img", { src: URL.createObjectURL(file), alt: file.name }),
      kept
        ? Dom.span("hint title", `kept as ${kept}`)
        : Dom.button("KEEP AS FILE", () => keep(where, picture).catch(Toast.fail), { className: "quiet" }),
      Dom.button("✕", remove, { className: "quiet", ariaLabel: `Remove ${file.name}` }),
    );
  }

  /** Every pasted picture is called image.png. @param {Core.Ids} where @param {Picture} picture */
  async function keep(where, picture) {
    const path = await App.FileActions.freePath(where, picture.file.name);
    await Bridge.command("files.write", { ...where, paths: [path] }, [picture.bytes]);
    picture.kept = path;
    drawTray();
    App.Prompt.focus();
  }

  /** @param {Core.Ids} where @param {File[]} files */
  async function add(where, files) {
    const refused = files.find((file) => !accepts(file));
    if (refused) throw new Error(`${refused.name} is not a PNG, JPEG, GIF or WebP picture. UPLOAD on FILES takes it.`);
    const read = await Promise.all(files.map(async (file) => ({ file, bytes: await App.Transfer.bytesOf(file) })));
    update(where, (old) => [...old, ...read]);
    App.Prompt.focus();
  }

  Picker.connect("attach", picker, add);
  Current.onChange((before) => {
    if (!before.workspace) trays.set(Current.key(Current.where()), of(before));
    drawTray();
  });
  Dom.id("prompt").onpaste = (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    // Spreadsheets and word processors put a picture of the copied text beside the text.
    const types = event.clipboardData?.types ?? [];
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    add(Current.where(), files).catch(Toast.fail);
  };

  return {
    accepts,
    add,
    /** Empties the tray, and gives what it held. */
    take() {
      const taken = of(Current.where());
      update(Current.where(), () => []);
      return taken;
    },
    /** @param {Core.Ids} where @param {Picture[]} unsent */
    giveBack: (where, unsent) => update(where, (old) => [...unsent, ...old]),
  };
})();
