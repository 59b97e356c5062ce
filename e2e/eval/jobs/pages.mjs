// Jobs that are judged by opening the page and using it.
import assert from "node:assert/strict";
import { edit, read, write } from "./steps.mjs";

const shown = async (page, selector) => (await page.innerText(selector)).trim();

export const PAGE = [
  {
    name: "counter",
    ask: "Create index.html with a span with id count that shows 0, and a button with id plus. Each click adds 1.",
    async judge(work) {
      const page = await work.open("index.html");
      assert.equal(await shown(page, "#count"), "0");
      await page.click("#plus");
      await page.click("#plus");
      assert.equal(await shown(page, "#count"), "2");
    },
    solution: [
      write("index.html", '<span id="count">0</span><button id="plus" onclick="count.textContent++">+</button>\n'),
    ],
  },
  {
    name: "greeter",
    ask:
      "Create index.html with an input with id who, a button with id greet and a paragraph with id out. " +
      "A click puts Hello, a space and the typed name into the paragraph.",
    async judge(work) {
      const page = await work.open("index.html");
      await page.fill("#who", "Ada");
      await page.click("#greet");
      assert.match(await shown(page, "#out"), /^Hello,? Ada!?$/);
    },
    solution: [
      write(
        "index.html",
        `<input id="who"><button id="greet" onclick="out.textContent = 'Hello ' + who.value">Go</button><p id="out"></p>\n`,
      ),
    ],
  },
  {
    name: "hide and show",
    ask: "Create index.html with a visible paragraph with id note, and a button with id toggle that hides and shows it in turn.",
    async judge(work) {
      const page = await work.open("index.html");
      for (const visible of [true, false, true]) {
        assert.equal(await page.isVisible("#note"), visible);
        await page.click("#toggle");
      }
    },
    solution: [
      write(
        "index.html",
        '<p id="note">Note</p><button id="toggle" onclick="note.hidden = !note.hidden">Go</button>\n',
      ),
    ],
  },
  {
    name: "dead button",
    files: {
      "index.html":
        '<p id="state">off</p>\n<button id="switch">Turn on</button>\n<script>\n' +
        'document.getElementById("swich").onclick = () => {\n' +
        '  document.getElementById("state").textContent = "on";\n};\n</script>\n',
    },
    ask: "The button in index.html does nothing. It should change the state from off to on. Fix it.",
    async judge(work) {
      const page = await work.open("index.html");
      assert.equal(await shown(page, "#state"), "off");
      await page.click("button");
      assert.equal(await shown(page, "#state"), "on");
    },
    solution: [read("index.html"), edit("index.html", "swich", "switch")],
  },
];
