"use strict";

// The UPDATES link. The single file may have been taken away from the folder that the link points into,
// so there it checks first. It checks with a style sheet, because a page on a disk cannot fetch.
(() => {
  const { Dialog, Dom } = App;

  const link = Dom.typed("updates", HTMLAnchorElement);
  if (App.built?.core !== "") return;

  link.onclick = (event) => {
    event.preventDefault();
    const href = new URL("updates.css", link.href).href;
    const probe = Dom.make("link", { rel: "stylesheet", media: "not all", href });
    probe.onload = probe.onerror = (outcome) => {
      probe.remove();
      if (/** @type {Event} */ (outcome).type === "load") return void open(link.href, "_blank", "noopener");
      const text =
        "This copy of ButterCup is one file, and travels without its news page. The news is on the site that you got it from, and in the project's docs/updates folder.";
      Dialog.show("Updates", [Dom.make("p", {}, text)], [], "CLOSE");
    };
    document.head.append(probe);
  };
})();
