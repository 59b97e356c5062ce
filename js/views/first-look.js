"use strict";

// The offer on KEYS to watch a scripted replay, for somebody who has no model yet.
(() => {
  const { Current, Dom, Panels, Toast } = App;

  const button = Dom.typed("play-first-look", HTMLButtonElement);

  button.onclick = async () => {
    button.disabled = true;
    Panels.showChat();
    Toast.show("Starting a scripted replay. No model is called.");
    await Toast.command("send", { ...Current.where(), line: "/flow demo" });
    button.disabled = false;
  };
})();
