// Everyday fixes and additions to the board's page.
import assert from "node:assert/strict";
import { change, insert } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";
import { style, texts } from "./page.mjs";

const SEED = ["Water the plants", "Call the dentist", "Book the train"];
const shows = async (page, selector, expected) => assert.deepEqual(await texts(page, selector), expected);
async function add(page, title) {
  await page.fill("#title", title);
  await page.click("#add");
}
/** Checks that a fresh board still lists, adds, ticks off and counts tasks, and switches its theme. */
async function stillWorks(work) {
  const page = await work.open("index.html");
  await shows(page, "#tasks li", SEED);
  await add(page, "Buy milk");
  await shows(page, "#tasks li", [...SEED, "Buy milk"]);
  await page.click("#tasks li:not(.done)");
  await shows(page, "#tasks li.done", SEED.slice(0, 2));
  await shows(page, "#remaining", ["2 tasks left"]);
  await page.click("#theme");
  assert.equal(await page.locator("body.dark").count(), 1);
}

export const BOARD_UPKEEP_JOBS = onProject("board", [
  {
    kind: "page",
    name: "empty the input",
    ask: "After I add a task, the text stays in the input box. It should be cleared.",
    followUp: "I can also add blank tasks. Ignore it when the box is empty or only has spaces.",
    judge: async (work) => {
      const page = await work.open("index.html");
      await add(page, "Buy milk");
      assert.equal(await page.inputValue("#title"), "");
      for (const blank of ["", "   "]) {
        await page.fill("#title", blank);
        await page.$eval("#add", (button) => button.click()); // A disabled button is a correct solution too.
      }
      await shows(page, "#tasks li", [...SEED, "Buy milk"]);
      await stillWorks(work);
    },
    solution: change("js/form.js", "addTask(input.value);", 'addTask(input.value);\n    input.value = "";'),
    followUpSolution: insert("js/form.js", "    addTask(", "    if (!input.value.trim()) return;"),
  },
  {
    kind: "page",
    name: "links between pages",
    ask: 'Nothing links to about.html. Put a link "About" at the bottom of the main page.',
    followUp: 'And a "Back" link on the about page that goes to index.html.',
    judge: async (work) => {
      for (const [from, label, to] of [
        ["index.html", /About/, "/about.html"],
        ["about.html", /Back/, "/index.html"],
      ]) {
        const page = await work.open(from);
        const links = await page.$$eval("a", (all) => all.map((a) => [a.textContent, a.pathname]));
        assert.ok(
          links.some(([text, path]) => label.test(text) && path === to),
          `${from} has no link to ${to}`,
        );
      }
      assert.match(work.text("about.html"), /A small list for the things that you mean to do/);
      await stillWorks(work);
    },
    solution: insert("index.html", "    <script", '    <a href="about.html">About</a>'),
    followUpSolution: insert("about.html", "  </body>", '    <a href="index.html">Back</a>'),
  },
  {
    kind: "fix",
    name: "shared id",
    plant: { "js/ids.js": (text) => text.replace(" + 1", "") },
    ask: 'Weird bug: when I add a task and then click it, "Book the train" gets marked as done too. Only the one I clicked should change.',
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const title of ["Buy milk", "Feed the cat"]) await add(page, title);
      await page.click("#tasks li:nth-child(4)");
      await shows(page, "#tasks li.done", [SEED[0], "Buy milk"]);
      await stillWorks(work);
    },
    solution: change("js/ids.js", "task.id));", "task.id)) + 1;"),
  },
  {
    kind: "page",
    name: "width and heading",
    ask: "the page is too narrow, let it go up to 640px wide",
    followUp: "nice. center the heading too",
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal(await style(page, "body", "max-width"), "640px");
      assert.equal(await style(page, "h1", "text-align"), "center");
      assert.equal(await style(page, "h1", "font-size"), "28px");
      assert.equal(await style(page, "body", "font-family"), "sans-serif");
      assert.notEqual(await style(page, "#tasks li", "text-align"), "center");
      await stillWorks(work);
    },
    solution: change("css/base.css", "480px", "640px"),
    followUpSolution: insert("css/base.css", "  font-size", "  text-align: center;"),
  },
  {
    kind: "page",
    name: "capital letter",
    ask: 'New tasks should start with a capital letter, so typing "email Tom" adds "Email Tom". There is already a capitalize helper in js/util.',
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const title of ["email Tom", "pay the rent"]) await add(page, title);
      await shows(page, "#tasks li", [...SEED, "Email Tom", "Pay the rent"]);
      await returns(work, "js/util/text.js", "capitalize", ["ab cD", "Ab cD"]);
      await stillWorks(work);
    },
    solution: [
      ...insert("js/form.js", "import { addTask }", 'import { capitalize } from "./util/text.js";'),
      ...change("js/form.js", "input.value", "capitalize(input.value)"),
    ],
  },
  {
    kind: "fix",
    name: "clock",
    ask: 'clock(65) returns "1:5", should be "1:05"',
    followUp: 'Pad the hours the same way, so "01:05".',
    judge: (work) =>
      returns(work, "js/util/time.js", "clock", [65, "01:05"], [0, "00:00"], [600, "10:00"], [754, "12:34"]),
    solution: change("js/util/time.js", "minutes % 60", 'String(minutes % 60).padStart(2, "0")'),
    followUpSolution: change(
      "js/util/time.js",
      "Math.floor(minutes / 60)",
      'String(Math.floor(minutes / 60)).padStart(2, "0")',
    ),
  },
  {
    kind: "page",
    name: "placeholder, in Portuguese",
    ask: 'No index.html, coloca o placeholder "What needs doing?" no campo de texto e limita o campo a 60 caracteres.',
    judge: async (work) => {
      const page = await work.open("index.html");
      const input = await page.$eval("#title", (one) => [
        one.placeholder,
        one.maxLength,
        one.getAttribute("aria-label"),
      ]);
      assert.deepEqual(input, ["What needs doing?", 60, "Title"]);
      await stillWorks(work);
    },
    solution: change("index.html", 'id="title"', 'id="title" placeholder="What needs doing?" maxlength="60"'),
  },
  {
    kind: "page",
    name: "count in the tab",
    ask: 'Show the number of open tasks in the browser tab title, like "(2) Task board". It should update whenever the counter on the page does.',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal(await page.title(), "(2) Task board");
      await add(page, "Buy milk");
      assert.equal(await page.title(), "(3) Task board");
      await page.click("#tasks li:not(.done)");
      assert.equal(await page.title(), "(2) Task board");
      await shows(page, "h1", ["Task board"]);
      await stillWorks(work);
    },
    solution: insert("js/counter.js", "  document.getElementById", "  document.title = `(${count}) Task board`;"),
  },
]);
