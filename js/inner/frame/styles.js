"use strict";
/* exported Styles */

/** An element's computed styles, for a model that wonders why it looks as it does. */
const Styles = (() => {
  const ALWAYS = "display color background-color font-family font-size font-weight margin padding".split(" ");
  /** Shown unless they have their initial value. */
  const IF_SET = `position inset z-index float box-sizing min-width max-width min-height max-height overflow visibility
    opacity flex-direction flex-wrap flex justify-content align-items align-self gap grid-template-columns grid-area
    border-top-style border-radius box-shadow background-image font-style line-height letter-spacing text-align
    text-decoration-line text-transform text-overflow white-space transform filter object-fit cursor pointer-events
    transition animation-name`.split(/\s+/);

  /** The properties that differ from those of an element which nothing styles. @param {CSSStyleDeclaration} style */
  function changed(style) {
    const plain = document.createElement("div");
    plain.style.cssText = "all: initial !important; display: none !important";
    const initial = getComputedStyle(document.documentElement.appendChild(plain));
    const names = IF_SET.filter((name) => style.getPropertyValue(name) !== initial.getPropertyValue(name));
    plain.remove();
    return names.map((name) => (name === "border-top-style" ? (style.border ? "border" : "border-top") : name));
  }

  /** A hidden element counts too: why it is hidden may be the question. @param {{selector: string, text?: string}} request */
  function describe({ selector, text }) {
    const found = Find.matches(selector);
    const element = found.find(Find.visible) ?? found[0] ?? Find.one(selector).element;
    const style = getComputedStyle(element);
    const names = text?.match(/[\w-]+/g) ?? [...ALWAYS, ...changed(style)];
    const { x, y, width, height } = element.getBoundingClientRect();
    const box = `${Math.round(width)}×${Math.round(height)} with its corner at ${Math.round(x)},${Math.round(y)}`;
    const remark = found.length > 1 ? ` (one of ${found.length} matches)` : "";
    const lines = names.map((name) => `${name}: ${Find.shorten(style.getPropertyValue(name), 160) || "(no value)"}`);
    return [`${Find.name(element)}${remark}, ${box}:`, ...lines].join("\n");
  }

  return { describe };
})();
