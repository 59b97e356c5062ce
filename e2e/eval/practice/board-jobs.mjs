// Jobs on a page.
import assert from "node:assert/strict";
import { change, insert } from "../jobs/steps.mjs";
import { onProject } from "../projects/project.mjs";
import { style } from "./page.mjs";

export const BOARD_JOBS = onProject("board", [
  {
    kind: "page",
    name: "singular",
    ask: 'The page says "1 tasks left". With one task it should say "1 task left".',
    followUp: 'When none are left, show "All done" there instead.',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal(await page.textContent("#remaining"), "2 tasks left");
      for (const expected of ["1 task left", "All done"]) {
        await page.click("#tasks li:not(.done)");
        assert.equal(await page.textContent("#remaining"), expected);
      }
    },
    solution: change("js/counter.js", "`${count} tasks", 'count === 1 ? "1 task left" : `${count} tasks'),
    followUpSolution: change("js/counter.js", "count === 1", 'count === 0 ? "All done" : count === 1'),
  },
  {
    kind: "page",
    name: "style",
    ask: "Finished tasks are gray. Strike them through as well.",
    followUp: "Actually, make them green instead of gray (the plain CSS color green).",
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal(await style(page, "li.done", "text-decoration-line"), "line-through");
      assert.equal(await style(page, "li.done", "color"), "rgb(0, 128, 0)");
      assert.equal(await style(page, "li:not(.done)", "text-decoration-line"), "none");
      assert.equal(await style(page, "li:not(.done)", "cursor"), "pointer");
    },
    solution: insert("css/tasks.css", "  color: gray", "  text-decoration: line-through;"),
    followUpSolution: change("css/tasks.css", "gray", "green"),
  },
  {
    kind: "page",
    name: "button text, in Spanish",
    ask: 'En js/theme.js: cuando el modo oscuro está activo, el botón debe decir "Light mode", y al desactivarlo otra vez "Dark mode".',
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const dark of [true, false]) {
        await page.click("#theme");
        assert.equal(await page.textContent("#theme"), dark ? "Light mode" : "Dark mode");
        assert.equal(await page.locator("body.dark").count(), Number(dark));
      }
    },
    solution: change(
      "js/theme.js",
      'document.body.classList.toggle("dark")',
      'button.textContent = document.body.classList.toggle("dark") ? "Light mode" : "Dark mode"',
    ),
  },
]);
