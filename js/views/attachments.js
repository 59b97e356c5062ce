"use strict";

/** Pictures that wait in the prompt: pasted, dropped or picked. The core scales them when they are sent. */
App.Attachments = (() => {
  const { Bridge, Dom, Toast } = App;

  /** @typedef {{file: File, bytes: Uint8Array, kept?: string}} Picture `kept` is its path in the workspace */

  const list = Dom.id("attachments");
  const picker = Dom.typed("pictures", HTMLInputElement);
  /** @type {Picture[]} */
  let pictures = [];

  /** @param {{type: string}} file */
  const accepts = ({ type }) => picker.accept.split(",").includes(type);

  /** @param {Picture[]} next */
  function set(next) {
    pictures = next;
    for (const image of list.querySelectorAll("img")) URL.revokeObjectURL(image.src);
    Dom.fill(list, pictures.map(draw));
    list.hidden = pictures.length === 0;
  }

  /** @param {Picture} picture */
  function draw(picture) {
    const { file, kept } = picture;
    const remove = () => {
      set(pictures.filter((other) => other !== picture));
      App.Prompt.focus();
    };
    return Dom.make(
      "li",
      {},
      Dom.make("img", { src: URL.createObjectURL(file), alt: file.name }),
      kept
        ? Dom.span("hint title", `kept as ${kept}`)
        : Dom.button("KEEP AS FILE", () => keep(picture).catch(Toast.fail), { className: "quiet" }),
      Dom.button("✕", remove, { className: "quiet", ariaLabel: `Remove ${file.name}` }),
    );
  }

  /** Every pasted picture is called image.png, so the name is numbered until it is free. @param {Picture} picture */
  async function keep(picture) {
    const taken = new Set((await Bridge.command("files.list")).map((/** @type {string} */ p) => p.toLowerCase()));
    const { name } = picture.file;
    let path = name;
    for (let n = 2; taken.has(path.toLowerCase()); n++) path = name.replace(/(\.[^.]*)?$/, `-${n}$1`);
    await Bridge.command("files.write", { paths: [path] }, [picture.bytes]);
    picture.kept = path;
    set(pictures);
    App.Prompt.focus();
  }

  /** @param {File[]} files */
  async function add(files) {
    const refused = files.find((file) => !accepts(file));
    if (refused) throw new Error(`${refused.name} is not a PNG, JPEG, GIF or WebP picture. UPLOAD on FILES takes it.`);
    const read = await Promise.all(files.map(async (file) => ({ file, bytes: await App.Transfer.bytesOf(file) })));
    set([...pictures, ...read]);
    App.Prompt.focus();
  }

  Dom.id("attach").onclick = () => picker.click();
  picker.onchange = () => {
    add([...(picker.files ?? [])]).catch(Toast.fail);
    picker.value = "";
  };
  Dom.id("prompt").onpaste = (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    // Spreadsheets and word processors put a picture of the copied text beside the text.
    const types = event.clipboardData?.types ?? [];
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    add(files).catch(Toast.fail);
  };

  return {
    accepts,
    add,
    /** Empties the tray, and gives what it held. */
    take() {
      const taken = pictures;
      set([]);
      return taken;
    },
    /** @param {Picture[]} unsent */
    giveBack: (unsent) => void (unsent.length > 0 && set([...unsent, ...pictures])),
  };
})();
