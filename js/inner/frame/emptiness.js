"use strict";
/* exported Emptiness */

/** Tells the pane when the page shows nothing, after it has loaded or failed, and when that is over. */
const Emptiness = (() => {
  const LOOK_MS = 400;
  let watching = false;

  const empty = () => !document.body?.innerText?.trim() && Outline.empty();

  async function watch() {
    if (watching) return;
    watching = true;
    let told = false;
    for (await Pace.sleep(LOOK_MS); empty(); await Pace.sleep(LOOK_MS)) {
      if (told || Pace.loading()) continue;
      Host.tell({ kind: "empty" });
      told = true;
    }
    if (told) Host.tell({ kind: "filled" });
    watching = false;
  }

  return { start: () => ["load", "error", "unhandledrejection"].forEach((type) => addEventListener(type, watch)) };
})();
