"use strict";

(() => {
  const prompt = Dom.typed("prompt", HTMLTextAreaElement);
  const stop = Dom.typed("stop", HTMLButtonElement);

  function send() {
    const line = prompt.value;
    if (!line.trim()) return;
    prompt.value = "";
    Transcript.follow();
    Toast.command("send", { line });
  }

  prompt.onkeydown = (event) => {
    if (event.key === "Escape") stop.click();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  };
  Dom.id("composer").onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  stop.onclick = () => Toast.command("stop");
  Bridge.on("lamp", (/** @type {Core.Lamp} */ { state }) => (stop.disabled = state !== "busy"));
})();
