// A reply that is one long block: streamed until it is saved and drawn, and opened again after a reload.
import assert from "node:assert/strict";
import { timeLine } from "./lib/chromium.mjs";
import { growth } from "./lib/growth.mjs";
import { says, startServer } from "./lib/server.mjs";

const KILOBYTES = 200;
/** Each gives the start of the block, its line number n, and its end. */
const BLOCKS = {
  table: [
    "| Step | File | Size | Outcome |\n|---|---|--:|---|\n",
    (n) => `| ${n} | \`src/step${n}.js\` | ${n % 977} | written and **checked** |\n`,
    "",
  ],
  list: ["", (n) => `${n + 1}. Step ${n} writes \`src/step${n}.js\`, and **checks** it.\n`, ""],
  "code block": ["```js\n", (n) => `export const step${n} = (value) => value * ${n};\n`, "```\n"],
  quotation: ["", (n) => `> Step ${n} writes a file, and **checks** it.\n`, ""],
  paragraph: ["", (n) => `Step ${n} writes a file, and **checks** it. `, "\n"],
};

/** Deltas of 40 characters, and the number of lines in them. */
function reply([start, line, end], kilobytes) {
  let [text, lines] = [start, 0];
  while (text.length < 1000 * kilobytes) text += line(lines++);
  return { lines, pieces: `${text}${end}\nTHE END`.match(/[^]{1,40}/g) };
}

/** Resolves to the page's clock once the whole reply has its nodes, and is painted. */
const drawn = (page) =>
  page.evaluate(async () => {
    await buttercup.ready;
    while (!document.querySelector("#items .assistant") || document.querySelector("#items [aria-busy]"))
      await window.painted();
    await window.painted();
    return performance.now();
  });

const model = await startServer();
for (const [name, block] of Object.entries(BLOCKS)) {
  if (process.env.BUTTERCUP_BLOCK && !name.startsWith(process.env.BUTTERCUP_BLOCK)) continue;
  const script = (size) => model.script([says(reply(block, size).pieces)]);
  const job = {
    size: KILOBYTES,
    settings: { ...model.settings, autoCompact: false },
    async check(page, size) {
      const text = await page.$eval("#items .assistant", (item) => item.textContent);
      assert.equal(text.match(/written|writes|export/g).length, reply(block, size).lines);
      assert.match(text, /THE END\s*$/);
    },
  };
  await growth(`One ${name} of so many KB, streamed`, {
    ...job,
    prepare: (_, size) => script(size),
    async work(page) {
      const start = await page.evaluate(() => performance.now());
      await timeLine(page, "Go.");
      return { time: (await drawn(page)) - start };
    },
  });
  await growth(`One ${name} of so many KB, from a reload`, {
    ...job,
    reloads: true,
    prepare: (page, size) => (script(size), timeLine(page, "Go.")),
    work: async (page) => (await page.reload({ timeout: 0 }), { time: await drawn(page) }),
  });
}
