// Jobs on a page.
import assert from "node:assert/strict";
import { change } from "../jobs/steps.mjs";
import { onProject } from "../projects/project.mjs";
import { style, texts } from "./page.mjs";

const text = async (page, selector) => (await texts(page, selector))[0];
const column = (page, n) => texts(page, `#sailings tr > :nth-child(${n})`);
// A disabled button is a fair way to set a limit, and page.click would wait for it.
async function press(page, selector, times = 1) {
  for (let i = 0; i < times; i++) await page.$eval(selector, (element) => element.click());
}

async function stillWorks(work) {
  const page = await work.open("index.html");
  assert.equal(await text(page, "h1"), "Skerry Ferries");
  for (const name of ["access", "contact"])
    assert.equal((await texts(page, `nav a[href$="pages/${name}.html"]`)).length, 1);
  assert.deepEqual((await column(page, 1)).slice(0, 3), ["07:15", "08:40", "11:00"]);
  assert.equal(await style(page, "td", "padding-left"), "6px");
  assert.equal(await style(page, "#total", "font-size"), "20px");
  await page.fill("#search", "hol");
  assert.deepEqual(await column(page, 1), ["07:15", "11:00"]);
  assert.equal(await text(page, "#total"), "£4.50");
  await press(page, "#more", 2);
  await press(page, "#fewer");
  await press(page, "#bike");
  assert.equal(await text(page, "#total"), "£11.00");
  assert.ok(await page.isVisible("#notice"), "the notice is not shown");
  await press(page, "#dismiss");
  assert.ok(!(await page.isVisible("#notice")), "the notice does not close");
}

const JOBS = [
  {
    kind: "page",
    name: "passenger limits",
    ask: "If I keep clicking the minus button I get -2 passengers and a negative fare. It shouldn't go below 1.",
    followUp: "And no more than 8 passengers.",
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const [button, times, count, total] of [
        ["#fewer", 3, "1", "£4.50"],
        ["#more", 1, "2", "£9.00"],
        ["#more", 10, "8", "£36.00"],
        ["#fewer", 1, "7", "£31.50"],
      ]) {
        await press(page, button, times);
        assert.deepEqual([await text(page, "#passengers"), await text(page, "#total")], [count, total]);
      }
    },
    solution: change("js/fare.js", "passengers -= 1", "passengers = Math.max(1, passengers - 1)"),
    followUpSolution: change("js/fare.js", "passengers += 1", "passengers = Math.min(8, passengers + 1)"),
  },
  {
    kind: "fix",
    name: "dead close button",
    plant: { "js/main.js": (text) => text.replace("setUpNotice();\n", "") },
    ask: "Nothing happens when I click Close on the yellow notice. It's supposed to go away.",
    judge: async (work) => {
      const page = await work.open("index.html");
      await press(page, "#dismiss");
      assert.ok(!(await page.isVisible("#notice")), "the notice does not close");
      assert.ok(await page.isVisible("#sailings"), "the timetable is gone");
    },
    solution: change("js/main.js", "setUpFare();\n", "setUpFare();\nsetUpNotice();\n"),
  },
  {
    kind: "page",
    name: "header cells",
    ask: "Give the timetable's header cells a navy background with white text.",
    followUp: "Nice. Can you center the text in them too? Only the headers.",
    judge: async (work) => {
      const page = await work.open("index.html");
      const behind = (selector) =>
        page.$eval(selector, (element) => {
          for (; element; element = element.parentElement) {
            const color = getComputedStyle(element).backgroundColor;
            if (color && color !== "rgba(0, 0, 0, 0)") return color;
          }
          return "";
        });
      for (const cell of ["th:first-child", "th:last-child"]) {
        assert.match(await behind(cell), /^rgb\(0, (0, 128|31, 63)\)$/);
        assert.equal(await style(page, cell, "color"), "rgb(255, 255, 255)");
        assert.equal(await style(page, cell, "text-align"), "center");
        assert.equal(await style(page, cell, "padding-left"), "6px");
      }
      assert.equal(await behind("td"), "");
      assert.notEqual(await style(page, "td", "color"), "rgb(255, 255, 255)");
      assert.notEqual(await style(page, "td", "text-align"), "center");
    },
    solution: change("css/table.css", "th {\n", "th {\n  background-color: navy;\n  color: white;\n"),
    followUpSolution: change("css/table.css", "text-align: left", "text-align: center"),
  },
  {
    kind: "page",
    name: "pets link",
    ask: 'We have a page about pets but nothing links to it. Add a link "Pets" to the menu on the front page, after Contact.',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.deepEqual(await page.$$eval("nav a", (all) => all.map((a) => [a.textContent.trim(), a.pathname])), [
        ["Accessibility", "/pages/access.html"],
        ["Contact", "/pages/contact.html"],
        ["Pets", "/pages/pets.html"],
      ]);
    },
    solution: change("index.html", "    </nav>", '      <a href="pages/pets.html">Pets</a>\n    </nav>'),
  },
  {
    kind: "page",
    name: "hours and minutes",
    ask: 'Crossing times like "95 min" are hard to read. From an hour up, show them as "1 h 35 min". Shorter ones stay as they are.',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.deepEqual(await column(page, 3), ["25 min", "1 h 35 min", "25 min", "1 h 10 min", "1 h 35 min"]);
      await page.fill("#search", "eday");
      assert.deepEqual(await column(page, 3), ["1 h 10 min"]);
    },
    solution: change(
      "js/util/minutes.js",
      "  return",
      "  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;\n  return",
    ),
  },
  {
    kind: "edit",
    name: "new sailing",
    ask: "There's a new sailing to Eday at 15:10, same crossing time as the other Eday one. Put it in the timetable at the right place.",
    followUp: "Oh and the evening boat to Westray leaves at 18:05 now.",
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.deepEqual(await column(page, 1), ["07:15", "08:40", "11:00", "13:30", "15:10", "18:05"]);
      assert.deepEqual(await column(page, 2), ["Holm", "Westray", "Holm", "Eday", "Eday", "Westray"]);
      assert.deepEqual(
        await column(page, 3),
        [25, 95, 25, 70, 70, 95].map((n) => `${n} min`),
      );
    },
    solution: change(
      "js/sailings.js",
      '  { time: "17:45"',
      '  { time: "15:10", to: "Eday", minutes: 70 },\n  { time: "17:45"',
    ),
    followUpSolution: change("js/sailings.js", "17:45", "18:05"),
  },
  {
    kind: "page",
    name: "placeholder, in Italian",
    ask: 'Nel campo di ricerca manca un suggerimento. Aggiungi il placeholder "Where to?".',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.deepEqual(await page.$$eval("#search", (all) => all.map((input) => [input.placeholder, input.value])), [
        ["Where to?", ""],
      ]);
      assert.ok(await page.$eval("#search", (input) => input.hasAttribute("aria-label")), "the label is gone");
    },
    solution: change("index.html", 'id="search"', 'id="search" placeholder="Where to?"'),
  },
  {
    kind: "page",
    name: "clear search",
    ask: 'Add a button "Clear" with the id clear next to the search box. Clicking it empties the box and shows all sailings again.',
    followUp: 'Call it "Show all" instead, same id.',
    judge: async (work) => {
      const page = await work.open("index.html");
      await page.fill("#search", "eday");
      assert.deepEqual(await column(page, 2), ["Eday"]);
      assert.deepEqual(await page.$$eval("#clear", (all) => all.map((one) => one.textContent.trim() || one.value)), [
        "Show all",
      ]);
      assert.ok(await page.isVisible("#clear"), "the button is not shown");
      await press(page, "#clear");
      assert.equal(await page.$eval("#search", (input) => input.value), "");
      assert.equal((await column(page, 2)).length, 5);
    },
    solution: [
      ...change("index.html", "    <table>", '    <button id="clear">Clear</button>\n    <table>'),
      ...change(
        "js/search.js",
        "  input.addEventListener",
        '  document.getElementById("clear").addEventListener("click", () => {\n    input.value = "";\n    showSailings(SAILINGS);\n  });\n  input.addEventListener',
      ),
    ],
    followUpSolution: change("index.html", ">Clear<", ">Show all<"),
  },
];

export const FERRY_JOBS = onProject("ferry", JOBS, import.meta.url, {
  mayChange: /^(js|css)\/|^index\.html$|^README\.md$/,
  stillWorks,
});
