// Jobs that are judged by reading the result.
import assert from "node:assert/strict";
import { edit, read, write } from "./steps.mjs";

/** A job of changing one span of a file. Every other byte must stay as it was. */
function change({ name, path, text, ask, before, after }) {
  const expected = text.replace(before, () => after);
  return {
    name,
    files: { [path]: text },
    ask,
    judge: (work) => assert.equal(work.text(path), expected),
    solution: [read(path), edit(path, before, after)],
  };
}

/** A question whose answer goes into a file, since what a model says is never judged. */
function question({ name, files, ask, answer }) {
  return {
    name,
    files,
    ask: `${ask} Write only the answer into answer.txt.`,
    judge: (work) => assert.equal(work.text("answer.txt").trim().toLowerCase(), answer.toLowerCase()),
    solution: [write("answer.txt", `${answer}\n`)],
  };
}

export const EDIT = [
  change({
    name: "CRLF settings",
    path: "server.ini",
    text: "[server]\r\nhost = localhost\r\nport = 8080\r\nworkers = 4\r\n",
    ask: "In server.ini, change the port to 9090. Change nothing else.",
    before: "8080",
    after: "9090",
  }),
  change({
    name: "CRLF and tabs",
    path: "retry.js",
    text: "export function policy() {\r\n\treturn {\r\n\t\ttries: 3,\r\n\t\tdelay: 250,\r\n\t};\r\n}\r\n",
    ask: "In retry.js, raise the number of tries to 5. Change nothing else.",
    before: "tries: 3",
    after: "tries: 5",
  }),
  change({
    name: "typo among curly quotes",
    path: "README.md",
    text: "# Kettle\n\nPress “Start” and you’ll recieve hot water.  \nIt’s that simple.\n",
    ask: "README.md has one misspelt word. Correct it, and change nothing else.",
    before: "recieve",
    after: "receive",
  }),
  change({
    name: "dollar signs",
    path: "menu.txt",
    text: "Soup: $\nSteak: unknown\nPasta: $$\n",
    ask: "In menu.txt, replace the word unknown with $$$. Change nothing else.",
    before: "unknown",
    after: "$$$",
  }),
  {
    name: "add a line",
    files: { "shopping.txt": "milk\nflour\nyeast\n" },
    ask: "Add eggs as the last line of shopping.txt.",
    judge: (work) => assert.equal(work.text("shopping.txt").trimEnd(), "milk\nflour\nyeast\neggs"),
    solution: [read("shopping.txt"), edit("shopping.txt", "yeast\n", "yeast\neggs\n")],
  },
];

const SALES = { "sales.csv": "city,units\nLima,14\nOslo,32\nPune,27\nLima,25\nOslo,9\nKobe,38\n" };

export const ANSWER = [
  question({ name: "CSV total", files: SALES, ask: "What is the total of the units in sales.csv?", answer: "145" }),
  question({
    name: "CSV by group",
    files: SALES,
    ask: "Which city in sales.csv sold the most units, adding up its rows?",
    answer: "Oslo",
  }),
  question({
    name: "CSV from a spreadsheet",
    files: { "stock.csv": "\uFEFFitem;shelf;count\r\nbolt;A2;310\r\nhinge;C7;46\r\nwasher;B1;982\r\n" },
    ask: "On which shelf is the hinge, according to stock.csv?",
    answer: "C7",
  }),
  question({
    name: "find a definition",
    files: {
      "a.js": 'import { parseDate } from "./index.js";\nconsole.log(parseDate("2020-01-01"));\n',
      "b.js": "export function formatDate(date) {\n  return date.toISOString();\n}\n",
      "c.js": "export function parseDate(text) {\n  return new Date(text);\n}\n",
      "index.js": 'export * from "./b.js";\nexport * from "./c.js";\n',
    },
    ask: "What is the name of the file that defines the function parseDate?",
    answer: "c.js",
  }),
];
