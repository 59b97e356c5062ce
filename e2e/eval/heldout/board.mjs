// Jobs on a page.
import assert from "node:assert/strict";
import { change, insert } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";

const titles = (page) => page.locator("#tasks li").allTextContents();

async function add(page, title) {
  await page.fill("#title", title);
  await page.click("#add");
}

export const BOARD = onProject("board", [
  {
    kind: "page",
    name: "blank tasks",
    ask: "Pressing Add with an empty box, or only spaces in it, adds a blank task. It should add nothing.",
    followUp: "And after a task was added, empty the box.",
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const title of ["", "   ", "Buy milk"]) await add(page, title);
      assert.deepEqual((await titles(page)).slice(3), ["Buy milk"]);
      assert.equal(await page.inputValue("#title"), "");
    },
    solution: insert("js/form.js", "    addTask(", "    if (!input.value.trim()) return;"),
    followUpSolution: change("js/form.js", "addTask(input.value);", 'addTask(input.value);\n    input.value = "";'),
  },
  {
    kind: "fix",
    name: "console error",
    plant: { "js/list.js": (text) => text.replace("./store.js", "./state.js") },
    ask: "My task list stays empty, and the console says: GET /js/state.js 404 (Not Found)",
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal((await titles(page)).length, 3);
      await page.click("#tasks li:not(.done)");
      assert.equal(await page.locator("#tasks li.done").count(), 2);
    },
    solution: change("js/list.js", "./state.js", "./store.js"),
  },
  {
    kind: "feature",
    name: "new button",
    ask: "In js/store.js, add and export a function clearDone() that removes the finished tasks.",
    followUp: "Now add a button with id clear to index.html, and make it call that function from js/main.js.",
    judge: async (work) => {
      assert.ok((await work.exports("js/store.js")).includes("clearDone"), "clearDone is not exported");
      const page = await work.open("index.html");
      assert.equal(await page.locator("#clear").count(), 1);
      assert.equal((await titles(page)).length, 3);
      await page.click("#clear");
      assert.deepEqual(await titles(page), ["Call the dentist", "Book the train"]);
    },
    solution: insert(
      "js/store.js",
      "export function addTask",
      "export const clearDone = () => update(tasks.filter((task) => !task.done));",
    ),
    followUpSolution: [
      ...insert("index.html", "    <script", '    <button id="clear">Clear</button>'),
      ...change("js/main.js", "{ subscribe }", "{ clearDone, subscribe }"),
      ...insert("js/main.js", "setUpForm();", 'document.getElementById("clear").onclick = clearDone;'),
    ],
  },
  {
    kind: "fix",
    name: "clock",
    ask: 'clock(65) returns "1:5", expected "1:05"',
    judge: (work) => returns(work, "js/util/time.js", "clock", [65, "1:05"], [600, "10:00"], [59, "0:59"]),
    solution: change("js/util/time.js", "minutes % 60", 'String(minutes % 60).padStart(2, "0")'),
  },
]);
