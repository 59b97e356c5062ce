"use strict";

// The handle between the conversation and the panels. Its value is the conversation's share of the width.
(() => {
  const { Dom, Remembered } = App;

  const [LEAST, USUAL, MOST, STEP] = [25, 52.4, 70, 3];
  const layout = Dom.id("layout");
  const handle = Dom.id("splitter");
  let share = USUAL;

  /** @param {number} wanted */
  function resize(wanted) {
    share = Math.min(Math.max(wanted, LEAST), MOST);
    layout.style.setProperty("--chat-share", `${share}fr`);
    layout.style.setProperty("--panels-share", `${100 - share}fr`);
    handle.ariaValueNow = String(Math.round(share));
  }

  /** @param {number} wanted */
  function choose(wanted) {
    resize(wanted);
    Remembered.set("split", share === USUAL ? "" : String(share));
  }

  // The capture keeps the pointer's events from going to a preview's frame.
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = ({ pointerId, clientX }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, width } = layout.getBoundingClientRect();
    resize((100 * (clientX - left - handle.offsetWidth / 2)) / (width - handle.offsetWidth));
  };
  handle.onlostpointercapture = () => choose(share);
  handle.ondblclick = () => choose(USUAL);
  handle.onkeydown = (event) => {
    const to = { ArrowLeft: share - STEP, ArrowRight: share + STEP, Home: LEAST, End: MOST, Enter: USUAL }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    choose(to);
  };

  Object.assign(handle, { ariaValueMin: LEAST, ariaValueMax: MOST });
  resize(Number(Remembered.get("split")) || USUAL);
})();
