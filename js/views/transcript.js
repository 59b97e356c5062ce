"use strict";

/** The conversation: keeps its items in order, and follows the newest unless the reader has scrolled away. */
App.Transcript = (() => {
  const { Bridge, Current, Dom, Items, Outbox, Toast } = App;

  const NEAR_END_PX = 24;
  /** Past the first number of items, the oldest leave until the second is left. SHOW EARLIER fetches them again. */
  const [MOST, KEPT] = [300, 200];
  /** While someone reads further up, this many times more may gather. */
  const READING_ROOM = 5;
  const scroller = Dom.id("transcript");
  const list = Dom.id("items");
  const earlierButton = Dom.typed("earlier", HTMLButtonElement);
  const latestButton = Dom.id("latest");
  /** @type {Map<string, {item: Core.Item, node: HTMLElement}>} */
  let shown = new Map();
  let earlier = 0;
  let following = true;
  let lastTop = 0;
  /** @type {Core.Delta | null} */
  let gathered = null;
  /** @type {Core.Ids | undefined} The chat that showCopy has drawn; without ids, if there is none to draw. */
  let copyOf;

  const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;

  function follow() {
    following = true;
    latestButton.hidden = true;
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  /** Only a move upwards lets go of the end: text that grows also leaves the view short of it. */
  function trackReader() {
    if (atEnd()) following = true;
    else if (scroller.scrollTop < lastTop) following = false;
    lastTop = scroller.scrollTop;
    latestButton.hidden = following;
  }

  /** The item is copied because deltas extend it, and other listeners hold the same event. @param {Core.Item} item */
  function enter(item) {
    const own = { ...item, card: item.card && { ...item.card } };
    const node = Items.draw(own);
    shown.set(item.id, { item: own, node });
    if (item.streaming && item.kind === "assistant") protectReply(own);
    return node;
  }

  /** @param {Core.Where} where */
  const replyKey = (where) => `reply ${Current.key(where)}`;

  /** The core saves a reply only now and then, so the rest of what was shown goes into the outbox. @param {Core.Item} item */
  function protectReply(item) {
    const where = Current.where();
    Outbox.hold(replyKey(where), () => ({
      name: "reply.recover",
      args: { ...where, item: item.id, text: item.text ?? "" },
    }));
  }

  /** @param {Core.Item | undefined} item one that is being replaced or taken back */
  function releaseReply(item) {
    if (item?.streaming && item.kind === "assistant") Outbox.forget(replyKey(Current.where()));
  }

  /** @param {Core.Item} item */
  function put(item) {
    const { item: was, node: old } = shown.get(item.id) ?? {};
    releaseReply(was);
    // A reply that was streamed to its end is on screen already.
    if (old && was?.streaming && !item.streaming && !item.cut && item.html && item.html === was.html) {
      was.streaming = false;
      return old.removeAttribute("aria-busy");
    }
    const node = enter(item);
    if (!old) {
      list.append(node);
      return trim();
    }
    const hadFocus = old.contains(document.activeElement);
    old.replaceWith(node);
    if (hadFocus) (node.querySelector("summary") ?? scroller).focus({ preventScroll: true });
  }

  /** @param {Element} node */
  const messageOf = (node) => Items.messageOf(node.getAttribute("data-id"));

  /** Cuts only where a message starts, because that is where a page of earlier items ends. */
  function trim() {
    const room = following ? 1 : READING_ROOM;
    if (shown.size <= MOST * room) return;
    const nodes = [...list.children];
    const excess = nodes.slice(0, -KEPT * room);
    const last = Math.max(earlier - 1, ...excess.map(messageOf).filter(Number.isInteger));
    const end = nodes.findLastIndex((node) => messageOf(node) === last) + 1;
    if (end === nodes.length) return;
    for (const node of nodes.slice(0, Math.max(end, excess.length))) {
      shown.delete(node.getAttribute("data-id") ?? "");
      node.remove();
    }
    offerEarlier(last + 1);
    if (following) follow(); // the view has moved up with what is left, which is not the reader's doing
  }

  /** @param {number} [before] */
  function offerEarlier(before = 0) {
    earlier = before;
    earlierButton.hidden = !before;
  }

  async function loadEarlier() {
    const [askedFor, before] = [shown, earlier];
    const page = await Bridge.command("transcript.earlier", { ...Current.where(), before });
    if (askedFor !== shown || before !== earlier) return;
    following = false;
    if (!page.earlier && document.activeElement === earlierButton) scroller.focus();
    const fromEnd = scroller.scrollHeight - scroller.scrollTop;
    list.prepend(...(page.items ?? []).filter(({ id }) => !shown.has(id)).map(enter));
    offerEarlier(page.earlier);
    scroller.scrollTop = scroller.scrollHeight - fromEnd;
  }

  /** Deltas that arrive together are drawn as one, so that Markup sees how much it has to lay out. @param {Core.Delta} delta */
  function gather(delta) {
    if (gathered?.id !== delta.id) extend();
    if (!gathered) queueMicrotask(extend);
    const { text = "", settled = "" } = gathered ?? {};
    gathered = { ...delta, text: text + delta.text, settled: settled + (delta.settled ?? "") };
  }

  function extend() {
    const [delta, entry] = [gathered, shown.get(gathered?.id ?? "")];
    gathered = null;
    if (delta && entry) Items.extend(entry.item, entry.node, delta);
  }

  /** @param {Core.Transcript} transcript */
  function replace({ items, earlier }) {
    shown = new Map();
    list.inert = false;
    Items.closeAll();
    Dom.fill(list, (items ?? []).map(enter));
    offerEarlier(earlier);
    follow();
  }

  /** Scrolls to an item, fetching earlier ones until it is there. Reports whether it was found. @param {string} id */
  async function reveal(id) {
    const askedFor = shown;
    while (askedFor === shown && !shown.has(id) && earlier > Items.messageOf(id)) await loadEarlier();
    const node = askedFor === shown && shown.get(id)?.node;
    if (!node) return false;
    following = false;
    node.scrollIntoView({ block: "start" });
    list.querySelector(".revealed")?.classList.remove("revealed");
    node.classList.add("revealed");
    return true;
  }

  /**
   * Shows stored items, which cannot be operated, until the core sends its first chat.
   * @param {Core.Ids} where @param {Core.Item[]} items @param {{empty: boolean}} chat
   */
  function showCopy(where, items, { empty }) {
    copyOf = where;
    Dom.fill(list, items.map(Items.draw));
    list.inert = true;
    Dom.id("layout").classList.toggle("switching", !empty);
  }

  Bridge.onAny(({ type }) => type === "delta" || extend());
  Bridge.on("transcript", (transcript) => {
    Outbox.forget(replyKey(transcript));
    replace(transcript);
    Dom.id("layout").classList.remove("switching");
  });
  Current.onChange((before) => {
    if (!before.workspace && copyOf && (!copyOf.workspace || Current.is(copyOf))) return;
    extend();
    replace({ items: [] });
    Dom.id("layout").classList.add("switching");
  });
  Bridge.on("done", (done) => Current.is(done) || Outbox.forget(replyKey(done)));
  Bridge.on("item", put);
  Bridge.on("delta", gather);
  Bridge.on("retract", ({ id }) => {
    releaseReply(shown.get(id)?.item);
    shown.get(id)?.node.remove();
    shown.delete(id);
  });
  Bridge.on("settings", ({ values }) => {
    list.classList.toggle("no-reasoning", !values?.showReasoning);
  });

  const resizes = new ResizeObserver(() => {
    trackReader();
    if (following) follow();
  });
  resizes.observe(scroller);
  resizes.observe(Dom.id("scroll-content"));
  scroller.onscroll = trackReader;
  // Opening a card is reading: the line that was clicked must stay where it is.
  list.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("summary")) following = false;
  };
  latestButton.onclick = follow;
  earlierButton.onclick = () => loadEarlier().catch(Toast.fail);

  return { follow, reveal, showCopy };
})();
