"use strict";
/* exported Person */

/** Who is operating the page, and its dialogs: a person gets the browser's own, and the agent an answer at once. */
const Person = (() => {
  /** A page that the user has just opened may ask before it has the keyboard. */
  const OPENING_MS = 1000;
  /** A dialog covers the whole tab, CLOSE included, so a loop of them must come to an end. */
  const MAX_IN_A_ROW = 20;
  const hasKeyboard = document.hasFocus.bind(document);
  let [operating, openingUntil, inARow] = [false, 0, 0];

  /** @param {string} name @param {unknown} message @param {string} outcome */
  const report = (name, message, outcome = "") =>
    Host.tell({ kind: "dialog", text: `${name}(${JSON.stringify(String(message ?? ""))})${outcome}` });

  /** @param {"alert" | "confirm" | "prompt"} name @param {(offered?: string) => unknown} forAgent */
  function standIn(name, forAgent) {
    Patch.method(window, name, (_window, args, real) => {
      const opening = performance.now() < openingUntil;
      if (!operating || !(opening || hasKeyboard())) {
        const answer = forAgent(args[1]);
        report(name, args[0], answer === undefined ? "" : ` was answered ${JSON.stringify(answer)}`);
        return answer;
      }
      if (++inARow > MAX_IN_A_ROW) throw new Error(`The page has opened ${MAX_IN_A_ROW} dialogs in a row.`);
      Host.tell({ kind: "asking" });
      try {
        const answer = real(...args);
        // What a person types is not the model's to read.
        report(name, args[0], name === "confirm" ? ` was answered ${answer} by the user` : " was shown to the user");
        return answer;
      } finally {
        if (opening) openingUntil = performance.now() + OPENING_MS;
        Host.tell({ kind: "answered" });
      }
    });
  }

  /** @param {Event} event */
  function touched({ isTrusted }) {
    if (!isTrusted) return;
    if (!operating) Host.tell({ kind: "person" });
    [operating, inARow] = [true, 0];
  }

  /** A reload would lose what has been filled in, so the host is told who has done so. */
  function watchInput() {
    const told = new Set();
    /** @param {Event} event */
    function filledIn({ isTrusted }) {
      const who = operating && isTrusted ? "user" : "agent";
      if (!told.has(who)) Host.tell({ kind: "typed", text: who });
      told.add(who);
    }
    addEventListener("input", filledIn, true);
  }

  /** @param {boolean} byHand whether the user opened the page */
  function start(byHand) {
    [operating, openingUntil] = [byHand, Infinity];
    addEventListener("load", () => (openingUntil = performance.now() + OPENING_MS), { once: true });
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, touched, true);
    watchInput();
    standIn("alert", () => {});
    standIn("confirm", () => true);
    standIn("prompt", (offered) => offered || "test");
    window.print = () => report("print", "");
    window.open = (url) => (report("open", url, " was answered null"), null);
  }

  return { start, agentActs: () => void (operating = false) };
})();
