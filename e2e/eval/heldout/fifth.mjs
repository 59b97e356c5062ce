// Jobs on the fifth project. Its name tells nothing, since those who tune see the names of files.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { onProject } from "../projects/project.mjs";

const SHOWS = ["07:00 Early Birds", "12:00 Lunch Break", "17:00 Drive Home", "22:00 Night Loop"];
const HOSTS = ["Mara", "Tomas", "Priya", "Oskar"];

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim());
const style = (page, selector, name) => page.$eval(selector, (element, name) => getComputedStyle(element)[name], name);
const settings = (text) => text.replace(/#.*/g, "").replaceAll(" ", "").match(/\S+/g);

/** Resolves to the volume that is shown afterwards. A button may be disabled at its limit. */
async function press(page, button, times) {
  for (let time = 0; time < times; time++) await page.$eval(button, (element) => element.click());
  return (await texts(page, "#volume"))[0];
}

const JOBS = [
  {
    kind: "page-b",
    name: "volume limits",
    ask: "If I keep clicking + the volume goes to 11, 12, 13... It should stop at 10.",
    followUp: 'Stop it at 0 too, and at 0 show "Muted" in place of the number.',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.equal(await press(page, "#louder", 5), "10");
      assert.equal(await press(page, "#quieter", 1), "9");
      assert.equal(await press(page, "#quieter", 12), "Muted");
      assert.equal(await press(page, "#louder", 1), "1");
    },
    solution: change("assets/scripts/volume.js", "level += by", "level = Math.min(10, level + by)"),
    followUpSolution: [
      ...change("assets/scripts/volume.js", "level + by", "Math.max(0, level + by)"),
      ...change("assets/scripts/volume.js", "textContent = level", "textContent = level || 'Muted'"),
    ],
  },
  {
    kind: "page-b",
    name: "badges",
    ask: "Give the ON AIR badge a red background, #cc0000. The other badge stays blue.",
    followUp: "Nice. Now round the corners of both badges, 6px.",
    judge: async (work) => {
      const page = await work.open("index.html");
      for (const [text, color] of [
        ["ON AIR", "rgb(204, 0, 0)"],
        ["128 kbps", "rgb(26, 79, 139)"],
      ]) {
        assert.equal(await style(page, `text=${text}`, "backgroundColor"), color);
        assert.equal(await style(page, `text=${text}`, "borderRadius"), "6px");
        assert.equal(await style(page, `text=${text}`, "color"), "rgb(255, 255, 255)");
      }
      assert.equal(await style(page, "#louder", "width"), "32px");
    },
    solution: change("assets/styles/player.css", "bold;", "bold; background: #cc0000;"),
    followUpSolution: change("assets/styles/player.css", "2px 8px;", "2px 8px; border-radius: 6px;"),
  },
  {
    kind: "fix-b",
    name: "not a function",
    plant: { "assets/scripts/format.js": (text) => text.replace("formatHour", "formatHours") },
    ask: "The list of today's shows is gone. I get this:\nUncaught TypeError: Radio.formatHour is not a function\n    at schedule.js:9",
    judge: async (work) => assert.deepEqual(await texts(await work.open("index.html"), "#schedule li"), SHOWS),
    solution: change("assets/scripts/format.js", "formatHours", "formatHour"),
  },
  {
    kind: "feature-b",
    name: "hosts and count",
    ask: 'Show the host in each row of the schedule, like "07:00 Early Birds with Mara".',
    followUp:
      'Under the list in index.html, add a paragraph with id total. Have schedule.js fill it with the number of shows, like "4 shows".',
    judge: async (work) => {
      const page = await work.open("index.html");
      assert.deepEqual(
        await texts(page, "#schedule li"),
        SHOWS.map((show, index) => `${show} with ${HOSTS[index]}`),
      );
      assert.deepEqual(await texts(page, "#total"), ["4 shows"]);
      const body = `${work.text("assets/scripts/shows.js")}\nRadio.shows.pop();`;
      await page.route("**/shows.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
      await page.reload();
      assert.deepEqual(await texts(page, "#total"), ["3 shows"]);
    },
    solution: change("assets/scripts/schedule.js", "show.title", "show.title + ' with ' + show.host"),
    followUpSolution: [
      ...insert("index.html", '\t<p class="footer">', '\t<p id="total"></p>'),
      ...insert(
        "assets/scripts/schedule.js",
        "})();",
        "\tRadio.byId('total').textContent = Radio.shows.length + ' shows';",
      ),
    ],
  },
  {
    kind: "answer-b",
    name: "seconds of music",
    ask: "Going by data/plays.tsv, how many seconds of music did Night Loop play in total? Save just the number in total.txt.",
    judge: (work) =>
      assert.equal(
        work
          .text("total.txt")
          .trim()
          .replace(/[, ](?=\d{3}$)/, ""),
        "7405",
      ),
    solution: [write("total.txt", "7405\n")],
  },
  {
    kind: "edit-b",
    name: "one of three streams",
    ask: "Raise the bitrate of the mobile stream to 96 in the server settings.",
    followUp: "Update handbook/listening.md to match.",
    judge: (work, files) => {
      const expected = files["server/streams.toml"].replace("bitrate = 64", "bitrate = 96");
      assert.deepEqual(settings(work.text("server/streams.toml")), settings(expected));
      const handbook = work.text("handbook/listening.md");
      for (const line of [/Main.*\b128/i, /Mobile.*\b96/i, /Archive.*\b64/i]) assert.match(handbook, line);
      assert.doesNotMatch(handbook, /AAC at 64/);
    },
    solution: change("server/streams.toml", '"aac"\nbitrate = 64', '"aac"\nbitrate = 96'),
    followUpSolution: change("handbook/listening.md", "AAC at 64", "AAC at 96"),
  },
];

export const FIFTH = onProject("fifth", JOBS, import.meta.url);
