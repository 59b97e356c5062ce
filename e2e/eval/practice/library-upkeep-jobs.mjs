// Everyday fixes and additions to the library's data, settings and documents.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { answer, onProject, returns } from "../projects/project.mjs";

const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
const rows = (text) =>
  lines(text)
    .filter((line) => !/^[-|: ]+$/.test(line))
    .map((line) =>
      line
        .split("|")
        .map((cell) => cell.trim().replace(/\s*[-–]\s*/, "-"))
        .filter(Boolean)
        .join(" "),
    );

export const LIBRARY_UPKEEP_JOBS = onProject("library", [
  {
    kind: "answer",
    name: "young members",
    ask: "How many of our members are under 18? They're in data/members.csv. Save just the number in minors.txt.",
    followUp: "Who is the oldest member? First and last name only, in oldest.txt.",
    judge: (work) => {
      answer(work, "minors.txt", "10");
      answer(work, "oldest.txt", "Gus Lind");
    },
    solution: [write("minors.txt", "10\n")],
    followUpSolution: [write("oldest.txt", "Gus Lind\n")],
  },
  {
    kind: "answer",
    name: "crime copies",
    ask: "Add up the copies of all crime books in data/books.json and write the total to crime.txt, nothing but the number.",
    judge: (work) => answer(work, "crime.txt", "19"),
    solution: [write("crime.txt", "19\n")],
  },
  {
    kind: "edit",
    name: "reminder settings",
    ask: "Turn on reminders in the app config.",
    followUp: "Send them 5 days ahead instead of 3.",
    judge: (work, files) =>
      assert.deepEqual(JSON.parse(work.text("config/app.json")), {
        ...JSON.parse(files["config/app.json"]),
        reminders: { enabled: true, days: 5 },
      }),
    solution: change("config/app.json", "false", "true"),
    followUpSolution: change("config/app.json", '"days": 3', '"days": 5'),
  },
  {
    kind: "edit",
    name: "opening hours",
    ask: "We now open on Fridays too, 15:00-19:00. Add that to the opening hours, in weekday order.",
    followUp: "Oh and on Saturday we close at 14:00 now.",
    judge: (work) =>
      assert.deepEqual(rows(work.text("docs/hours.md")), [
        "# Opening hours",
        "Day Hours",
        "Monday 14:00-18:00",
        "Wednesday 10:00-18:00",
        "Friday 15:00-19:00",
        "Saturday 10:00-14:00",
      ]),
    solution: insert("docs/hours.md", "| Saturday", "| Friday    | 15:00-19:00 |"),
    followUpSolution: change("docs/hours.md", "13:00", "14:00"),
  },
  {
    kind: "fix",
    name: "trailing newline",
    ask: "parseCsv gives me an extra junk row at the end when the file ends with a newline. Fix please.",
    judge: (work) => {
      const parsed = [
        { a: "1", b: "2" },
        { a: "3", b: "" },
      ];
      return returns(
        work,
        "lib/csv.js",
        "parseCsv",
        ["a,b\n1,2\n3,\n", parsed],
        ["a,b\n1,2\n3,", parsed],
        ["a,b\n", []],
      );
    },
    solution: change("lib/csv.js", "text.split", "text.trimEnd().split"),
  },
  {
    kind: "edit",
    name: "backup, in Dutch",
    ask: "Voeg in config/backup.yml de map templates toe aan de back-up, en zet keep op 14.",
    judge: (work) => {
      const text = work.text("config/backup.yml").replace(/#.*|["']/g, "");
      assert.deepEqual(
        lines(text)
          .filter((line) => !line.startsWith("-"))
          .sort(),
        ["folders:", "keep: 14", "target: /mnt/backup"],
      );
      const items = (text.match(/^folders:\s*?\n((?: *- .*(?:\n+|$))+)/m)?.[1] ?? "").split("\n").filter(Boolean);
      assert.deepEqual(items.map((item) => item.trim().replace(/\/$/, "")).sort(), [
        "- config",
        "- data",
        "- templates",
      ]);
      assert.equal(new Set(items.map((item) => item.indexOf("-"))).size, 1, "the folders are indented unevenly");
    },
    solution: [
      ...change("config/backup.yml", "keep: 7", "keep: 14"),
      ...change("config/backup.yml", "  - config", "  - config\n  - templates"),
    ],
  },
  {
    kind: "fix",
    name: "missing value",
    ask: 'A mail went out saying "Dear undefined". When fill() has no value for a placeholder, it should leave the placeholder as it is, e.g. {name}.',
    judge: (work) =>
      returns(
        work,
        "lib/template.js",
        "fill",
        ["Dear {name}, {title} is due.", { title: "Emma" }, "Dear {name}, Emma is due."],
        ["{a} {b} {a}", { a: "x", b: "y" }, "x y x"],
        ["{fee} cents by {date}", { fee: 0 }, "0 cents by {date}"],
      ),
    solution: change("lib/template.js", "(_, name) => values[name]", "(whole, name) => values[name] ?? whole"),
  },
  {
    kind: "feature",
    name: "overdue",
    ask: 'Add isOverdue(due, today) to lib/dates.js. Both are strings like "2024-03-01". True if today is after the due date, otherwise false.',
    followUp: "Let's allow 2 days of grace: it only counts as overdue from the third day after the due date.",
    judge: async (work) => {
      await returns(
        work,
        "lib/dates.js",
        "isOverdue",
        ["2024-03-01", "2024-02-10", false],
        ["2024-03-01", "2024-03-01", false],
        ["2024-03-01", "2024-03-03", false],
        ["2024-03-01", "2024-03-04", true],
        ["2024-12-31", "2025-01-02", false],
        ["2024-12-31", "2025-02-01", true],
      );
      await returns(
        work,
        "lib/dates.js",
        "daysBetween",
        ["2024-03-01", "2024-03-11", 10],
        ["2024-03-02", "2024-03-01", -1],
      );
    },
    solution: insert(
      "lib/dates.js",
      "export function daysBetween",
      "export const isOverdue = (due, today) => daysBetween(due, today) > 0;\n",
    ),
    followUpSolution: change("lib/dates.js", "> 0", "> 2"),
  },
]);
