"use strict";

// Calls back a user who has turned elsewhere: by the tab's title and, if they have asked for it, by a notification.
(() => {
  const { Bridge, Current, Dom, Remembered, Toast } = App;

  const NAME = document.title;
  /** @type {Record<string, string>} In the order in which they win the title. */
  const WORDS = {
    waiting: "? Waiting for you",
    failed: "✕ Failed",
    paused: "! Paused",
    idle: "✓ Done",
    running: "Working",
  };
  const wanted = Dom.typed("notify", HTMLInputElement);
  /** @type {Map<string, Core.Activity | "paused">} By chat. */
  let states = new Map();
  /** @type {Set<string>} The chats whose work ended while the user was away. */
  const unseen = new Set();
  /** @type {Map<string, Notification>} By chat. */
  const notifications = new Map();

  const isAway = () => document.hidden || !document.hasFocus();

  function drawTitle() {
    const told = [...states].filter(([key, state]) => unseen.has(key) || state === "waiting" || state === "running");
    const first = Object.keys(WORDS).find((word) => told.some(([, state]) => state === word));
    document.title = first ? `${WORDS[first]} · ${NAME}` : NAME;
  }

  /** @param {Core.Ids} where @param {string} title @param {string} body */
  async function notify(where, title, body) {
    if (!wanted.checked) return;
    const options = { body, tag: Current.key(where) };
    try {
      const shown = new Notification(title, options);
      shown.onclick = () => (focus(), Current.show(where).then(App.Panels.showChat, Toast.fail));
      notifications.set(options.tag, shown);
    } catch {
      // A phone shows only those of a service worker.
      await (await navigator.serviceWorker?.getRegistration())?.showNotification(title, options);
    }
  }

  Bridge.on("workspaces", ({ list }) => {
    const before = states;
    states = new Map();
    for (const { id, name, chats } of list ?? []) {
      for (const { id: chat, title, state: activity, paused } of chats ?? []) {
        const state = paused ? "paused" : activity;
        const where = { workspace: id, chat };
        const [key, was] = [Current.key(where), before.get(Current.key(where))];
        states.set(key, state);
        if (was === state) continue;
        notifications.get(key)?.close();
        const ended = (was === "running" || was === "waiting") && ["idle", "paused", "failed"].includes(state);
        if (!isAway() || !(ended || state === "waiting")) continue;
        if (ended) unseen.add(key);
        notify(where, `${WORDS[state]} · ${NAME}`, `${title} (${name})`).catch(() => {}); // the title still tells
      }
    }
    drawTitle();
  });

  function welcomeBack() {
    if (isAway()) return;
    for (const shown of notifications.values()) shown.close();
    notifications.clear();
    unseen.clear();
    drawTitle();
  }
  addEventListener("focus", welcomeBack);
  addEventListener("pointermove", () => unseen.size > 0 && welcomeBack()); // the focus may have gone to the preview
  document.addEventListener("visibilitychange", welcomeBack);

  wanted.checked = Boolean(Remembered.get("notify")) && window.Notification?.permission === "granted";
  wanted.onchange = async () => {
    if (wanted.checked && (await window.Notification?.requestPermission()) !== "granted") {
      wanted.checked = false;
      Toast.fail("This browser does not let the page show notifications. Allow them in its settings for this site.");
    }
    Remembered.set("notify", wanted.checked ? "on" : "");
  };
})();
