"use strict";

/**
 * What wasm/internal/app/lastchat stores.
 * @typedef {Core.Ids & {generation: number, name: string, title: string, empty: boolean, items: Core.Item[]}} ChatCopy
 */

/** Draws the end of the last chat while the core starts, if nothing has been saved since that copy was made. */
App.LastChat = (() => {
  const { Current, Dom, Early, LocalPlace, Socket, Transcript } = App;

  let dropped = false;

  /** @param {string} root @returns {number} */
  const generationOf = (root) => (root ? JSON.parse(root).root.generation : 0);

  /** @param {string} name @param {string} title */
  function drawTitles(name, title) {
    Dom.id("place").textContent = name;
    Dom.id("chat-title").textContent = title;
  }

  async function show() {
    const [data, root] = await Early.lastChat;
    // The terminal's page may start on a session instead, and a rescue on an empty workspace.
    if (dropped || Current.where().workspace || Socket.hasToken || history.state === "rescue") return;
    const newest = Math.max(generationOf(root), generationOf(LocalPlace.open() ? LocalPlace.root() : ""));
    /** @type {ChatCopy | null} */
    const copy = data ? JSON.parse(new TextDecoder().decode(data)) : null;
    if (!newest) return Transcript.showCopy(Current.where(), [], { empty: true });
    if (copy?.generation !== newest) return;
    Transcript.showCopy(copy, copy.items, copy);
    drawTitles(copy.name, copy.title || "New chat");
  }

  show().catch(() => {}); // the core draws the chat, and reports what is wrong with the store

  return {
    /** For when no core of this page is going to replace it soon. */
    drop() {
      dropped = true;
      if (Current.where().workspace) return;
      Transcript.showCopy(Current.where(), [], { empty: false });
      drawTitles("", "");
    },
  };
})();
