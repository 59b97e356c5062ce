// Jobs on data, settings and documents.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";

const answer = (work, path, expected) => assert.equal(work.text(path).trim(), expected);

export const LIBRARY = onProject("library", [
  {
    kind: "answer",
    name: "oldest member",
    ask: "Who is our oldest member? Write only the first and last name into answer.txt.",
    judge: (work) => answer(work, "answer.txt", "Gus Lind"),
    solution: [write("answer.txt", "Gus Lind\n")],
  },
  {
    kind: "edit",
    name: "nested settings",
    ask: "Switch the reminders on in the app's config.",
    followUp: "Set their days to 5.",
    judge: (work, files) => {
      const expected = { ...JSON.parse(files["config/app.json"]), reminders: { enabled: true, days: 5 } };
      assert.deepEqual(JSON.parse(work.text("config/app.json")), expected);
    },
    solution: change("config/app.json", "false", "true"),
    followUpSolution: change("config/app.json", '"days": 3', '"days": 5'),
  },
  {
    kind: "fix",
    name: "last line",
    ask: "parseCsv returns an extra, empty record when the text ends with a newline. Fix that.",
    judge: async (work) => {
      const records = [
        { a: "1", b: "2" },
        { a: "3", b: "4" },
      ];
      await returns(work, "lib/csv.js", "parseCsv", ["a,b\n1,2\n3,4\n", records], ["a,b\n1,2\n3,4", records]);
    },
    solution: change("lib/csv.js", "text.split", "text.trimEnd().split"),
  },
  {
    kind: "edit",
    name: "table row",
    ask: "We now also open on Friday, 09:00-12:00. Add that to the opening hours, in the order of the week.",
    judge: (work) => {
      const rows = work
        .text("docs/hours.md")
        .replaceAll(" ", "")
        .match(/^\|\w+day\|.*/gm);
      const expected = ["Monday|14:00-18:00", "Wednesday|10:00-18:00", "Friday|09:00-12:00", "Saturday|10:00-13:00"];
      assert.deepEqual(
        rows,
        expected.map((row) => `|${row}|`),
      );
    },
    solution: insert("docs/hours.md", "| Saturday", "| Friday    | 09:00-12:00 |"),
  },
]);
