"use strict";

/** The line that the user types, and the keys that send it, queue it or stop the request. */
App.Prompt = (() => {
  const { Attachments, Bridge, Completions, Dom, Items, Panels, Recall, Toast, Transcript } = App;

  const field = Dom.typed("prompt", HTMLTextAreaElement);
  const stopButton = Dom.typed("stop", HTMLButtonElement);
  const idleHint = field.placeholder;

  /** Puts text into the prompt, ahead of whatever has been typed since. @param {string} text */
  function giveBack(text) {
    field.value = [text, field.value].filter(Boolean).join("\n");
  }

  /**
   * Follows a line that was sent, to learn whether it reached the conversation or the queue.
   * @param {string} text
   * @param {boolean} hasPictures
   */
  function track(text, hasPictures) {
    const fate = { recorded: false, queued: false };
    const stop = Bridge.onAny((event) => {
      if (event.type === "item" && event.kind === "user" && Items.messageOf(event.id) >= 0) {
        fate.recorded ||= event.text === text || (hasPictures && Boolean(event.images));
      } else if (event.type === "queue") {
        fate.queued ||= Boolean(/** @type {Core.Queue} */ (event).lines?.some((line) => line.text === text));
      }
    });
    return { fate, stop };
  }

  /** What does not reach the conversation comes back, but for text taken off the queue, which ↑ recalls. @param {boolean} steer */
  async function send(steer) {
    const line = field.value;
    const pictures = Attachments.take();
    if (!line.trim() && pictures.length === 0) return;
    field.value = "";
    Completions.close();
    Recall.reset();
    Toast.hide();
    Transcript.follow();
    const { fate, stop } = track(line.trim(), pictures.length > 0);
    let safe = false;
    try {
      const blobs = pictures.map(({ bytes }) => bytes);
      safe = (await Bridge.command("send", { line, steer }, blobs)).ok || fate.queued;
    } catch (error) {
      Toast.fail(error);
    }
    stop();
    if (fate.recorded) return;
    if (!safe) giveBack(line);
    Attachments.giveBack(pictures);
  }

  field.onkeydown = (event) => {
    if (event.isComposing) return;
    if (Completions.press(event) || Recall.press(event)) return event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send(event.ctrlKey || event.metaKey);
  };
  Dom.id("composer").onsubmit = (event) => {
    event.preventDefault();
    send(false);
    field.focus();
  };
  Dom.id("chat").onkeydown = (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing) stopButton.click();
  };
  stopButton.onclick = () => {
    Toast.command("stop");
    field.focus();
  };
  for (const idea of Dom.id("ideas").querySelectorAll("button")) {
    idea.onclick = () => {
      giveBack(idea.textContent ?? "");
      field.focus();
    };
  }

  /** @param {boolean} busy */
  function drawBusy(busy) {
    stopButton.disabled = !busy;
    field.placeholder = busy ? "Enter queues, Ctrl+Enter steers" : idleHint;
  }
  Bridge.onLatest("status", (/** @type {Core.Status} */ { phase }) => drawBusy(phase !== "idle"));
  Bridge.on("restart", () => drawBusy(false));

  return {
    giveBack,
    focus() {
      Panels.showChat();
      field.focus();
    },
  };
})();
