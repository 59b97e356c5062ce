"use strict";

/** The tokens of each step, as stacked bars. Each bar is a button that leads to its step. */
App.TokenChart = (() => {
  const { Dom, Format, Timeline } = App;

  const PARTS = /** @type {const} */ (["cached", "fresh", "output"]);

  /** @param {Core.TraceBar} bar */
  const total = (bar) => bar.cached + bar.fresh + bar.output;

  /** @param {Core.TraceBar} bar */
  const words = (bar) => `${bar.label}: ${PARTS.map((part) => `${Format.whole(bar[part])} ${part}`).join(", ")}`;

  /** @param {Core.TraceBar} bar @param {number} most @param {HTMLElement} readout */
  function drawBar(bar, most, readout) {
    const tell = () => void (readout.textContent = words(bar));
    const button = Dom.button("", () => Timeline.go(bar.event), { ariaLabel: words(bar), tabIndex: -1 });
    button.onfocus = button.onpointerenter = tell;
    for (const part of PARTS) {
      button.appendChild(Dom.span(part, "")).style.height = `${(100 * bar[part]) / most}%`;
    }
    return button;
  }

  /** @param {Core.TraceBar[]} bars */
  function draw(bars) {
    const most = Math.max(1, ...bars.map(total));
    const readout = Dom.span("readout", words(bars[bars.length - 1]));
    const buttons = bars.map((bar) => drawBar(bar, most, readout));
    // One stop for Tab, however many bars there are; the arrow keys move between them.
    buttons[0].tabIndex = 0;
    const plot = Dom.make("div", { className: "plot", role: "toolbar", ariaLabel: "Tokens of each step" }, ...buttons);
    plot.onkeydown = (event) => {
      const at = buttons.findIndex((button) => button === event.target);
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      buttons[to]?.focus();
    };
    const scale = Dom.make("div", { className: "scale" }, Dom.span("", Format.short(most)), Dom.span("", "0"));
    const keys = PARTS.map((part) => Dom.make("span", { className: "key" }, Dom.span(part, ""), part));
    return Dom.make("figure", { id: "token-chart" }, scale, plot, Dom.make("figcaption", {}, ...keys, readout));
  }

  return { draw };
})();
