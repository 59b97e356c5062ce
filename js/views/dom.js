"use strict";

/** Finding and making elements. Strings given to it always become text, never markup. */
App.Dom = {
  /** The element with this id, which must exist. @param {string} id @returns {HTMLElement} */
  id(id) {
    return App.Dom.typed(id, HTMLElement);
  },

  /**
   * The element with this id, which must be of this type.
   * @template {HTMLElement} T
   * @param {string} id
   * @param {new () => T} type
   * @returns {T}
   */
  typed(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof type)) throw new Error(`index.html has no ${type.name} #${id}`);
    return element;
  },

  /**
   * Makes an element. Empty children are left out, so `condition && child` works.
   * @template {keyof HTMLElementTagNameMap} K
   * @param {K} tag
   * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
   * @param {...(Node | string | false | null | undefined)} children
   * @returns {HTMLElementTagNameMap[K]}
   */
  make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children) if (child) element.append(child);
    return element;
  },

  /** @param {string} className @param {string | undefined} text */
  span(className, text) {
    return App.Dom.make("span", { className }, text);
  },

  /** @param {string} label @param {() => unknown} run @param {Partial<HTMLButtonElement>} [properties] */
  button(label, run, properties) {
    return App.Dom.make("button", { type: "button", onclick: () => void run(), ...properties }, label);
  },

  /**
   * Replaces an element's children, however many: spreading a long list overflows the stack.
   * @param {Element} parent
   * @param {Iterable<Node>} children
   */
  fill(parent, children) {
    const fragment = new DocumentFragment();
    for (const child of children) fragment.append(child);
    parent.replaceChildren(fragment);
  },

  /**
   * Fills an element, and hands the focus to the new child with the id of the one that had it.
   * @param {Element} parent
   * @param {Iterable<Node>} children
   */
  redraw(parent, children) {
    const focused = parent.querySelector(":focus")?.id;
    App.Dom.fill(parent, children);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  },
};
