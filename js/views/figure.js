"use strict";

/** What the viewer shows of a file that it cannot edit. */
App.Figure = (() => {
  const { Bridge, Dom, Format, Toast } = App;

  /** @param {Core.Ids} where @param {Core.Opened} file @param {HTMLElement} caption */
  async function picture(where, { path, mediaType }, caption) {
    const bytes = await Bridge.bytes({ ...where, path });
    // Not a blob: opened in a tab of its own, a blob has this page's origin, and an SVG could read the keys.
    const image = Dom.make("img", { src: `data:${mediaType};base64,${bytes.toBase64()}`, alt: path });
    image.onload = () => caption.prepend(`${image.naturalWidth} × ${image.naturalHeight} · `);
    image.onerror = () =>
      image.replaceWith(Dom.make("p", {}, "This picture is damaged, or of a kind that this browser cannot show."));
    return image;
  }

  /** @param {Core.Ids} where @param {Core.Opened} file */
  async function draw(where, file) {
    const caption = Dom.make("figcaption", { className: "hint" }, Format.bytes(file.size));
    // The file may have been renamed since.
    const download = async (path = App.Viewer.path()) =>
      App.Download.offer(path.replace(/.*\//, ""), "application/octet-stream", [
        await Bridge.bytes({ ...where, path }),
      ]);
    return Dom.make(
      "figure",
      {},
      file.kind === "picture" ? await picture(where, file, caption) : Dom.make("p", {}, file.why),
      Dom.button("DOWNLOAD", () => download().catch(Toast.fail)),
      caption,
    );
  }

  return { draw };
})();
