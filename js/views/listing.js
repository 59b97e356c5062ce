"use strict";

/** Blocks of preformatted text: code, output and diffs. */
App.Listing = (() => {
  const { Dom, Toast } = App;

  const COPIED_MS = 1500;
  /** @type {Record<string, string>} */
  const LINE_CLASSES = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

  /** A block that scrolls must take the focus, or a keyboard cannot read it. @param {string} text */
  function code(text) {
    return Dom.make("pre", { className: "listing", tabIndex: 0 }, text);
  }

  /**
   * A unified diff, coloured. Unless it is `named`, the file header is dropped: the path is shown beside it.
   * @param {string} text
   */
  function diff(text, { named = false } = {}) {
    const lines = (named ? text : text.replace(/^--- .*\n\+\+\+ .*\n/, "")).replace(/\n$/, "").split("\n");
    const block = Dom.make("pre", { className: "listing diff", tabIndex: 0 });
    Dom.fill(
      block,
      lines.map((line) => Dom.span(LINE_CLASSES[line[0]] ?? "", `${line}\n`)),
    );
    return block;
  }

  /** @param {Element[]} blocks which read as one @param {HTMLElement} button */
  async function copy(blocks, button) {
    try {
      await navigator.clipboard.writeText(blocks.map((block) => block.textContent).join(""));
      button.textContent = "COPIED";
      setTimeout(() => (button.textContent = "COPY"), COPIED_MS);
    } catch {
      const last = blocks[blocks.length - 1];
      getSelection()?.setBaseAndExtent(blocks[0], 0, last, last.childNodes.length);
      Toast.show("This browser keeps the clipboard closed to the page. The text is selected: press Ctrl+C.");
    }
  }

  /** Wraps a block, where it stands, with a COPY button. @param {HTMLElement} block @param {() => Element[]} [whole] if it goes on in others */
  function copyable(block, whole = () => [block]) {
    const button = Dom.button("COPY", () => copy(whole(), button));
    const wrapper = Dom.make("div", { className: "copyable" });
    block.replaceWith(wrapper);
    wrapper.append(block, button);
    return wrapper;
  }

  /** A message in which each `backticked` command is code, with a button that copies it. @param {string} text */
  function commands(text) {
    return text.split(/`([^`\n]+)`/).map((part, i) => {
      if (i % 2 === 0) return part;
      const command = Dom.make("code", {}, part);
      const button = Dom.button("COPY", () => copy([command], button), { ariaLabel: `Copy ${part}` });
      return Dom.make("span", { className: "snippet" }, command, button);
    });
  }

  return { commands, code, diff, copyable };
})();
