"use strict";

/** The tab strip and its panels. On a narrow screen the conversation takes turns with them. */
App.Panels = (() => {
  const { Dom } = App;

  const tabs = Dom.id("tabs");
  const chatButton = Dom.id("show-chat");
  const narrow = matchMedia("(max-width: 820px)");
  /** @type {Map<string, {tab: HTMLElement, section: HTMLElement, onShow: (() => void)[]}>} */
  const panels = new Map();
  let current = "keys";
  let chatInFront = false;

  function draw() {
    const covered = narrow.matches && chatInFront;
    Dom.id("layout").dataset.front = chatInFront ? "chat" : "panel";
    chatButton.ariaPressed = String(chatInFront);
    for (const [name, { tab, section }] of panels) {
      const shown = name === current && !covered;
      tab.ariaSelected = String(shown);
      tab.tabIndex = name === current ? 0 : -1;
      section.inert = !shown;
    }
  }

  /** Brings a panel to the front. @param {string} name */
  function show(name) {
    const panel = panels.get(name);
    if (!panel) throw new Error(`there is no panel ${name}`);
    current = name;
    chatInFront = false;
    draw();
    for (const listener of panel.onShow) listener();
  }

  /** Uncovers the conversation, where a panel can cover it. */
  function showChat() {
    chatInFront = true;
    draw();
  }

  /** Adds the tab of #panel-<name>. @param {string} name */
  function add(name) {
    const id = `panel-${name}`;
    const section = Dom.id(id);
    const tab = Dom.button(name.toUpperCase(), () => show(name), { id: `tab-${name}`, role: "tab", name });
    tab.setAttribute("aria-controls", id);
    section.role = "tabpanel";
    section.setAttribute("aria-labelledby", tab.id);
    tabs.append(tab);
    panels.set(name, { tab, section, onShow: [] });
  }

  /** Shows the panel at a position in the strip, and puts the focus on its tab. @param {number} index */
  function focusAt(index) {
    const tab = tabs.querySelectorAll("button")[index];
    tab?.click();
    tab?.focus();
  }

  tabs.onkeydown = (event) => {
    const count = panels.size;
    const at = [...tabs.children].findIndex((tab) => tab === event.target);
    const to = { ArrowLeft: at + count - 1, ArrowRight: at + 1, Home: 0, End: count - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    focusAt(to % count);
  };
  chatButton.onclick = showChat;
  narrow.onchange = draw;
  ["files", "preview", "tools", "tasks", "prompt", "trace", "keys"].forEach(add);
  draw();

  return {
    show,
    showChat,
    focusAt,
    current: () => current,
    chatVisible: () => chatInFront || !narrow.matches,
    narrow: () => narrow.matches,
    /** Runs a function whenever a panel is brought to the front. @type {(name: string, listener: () => void) => void} */
    onShow: (name, listener) => void panels.get(name)?.onShow.push(listener),
  };
})();
