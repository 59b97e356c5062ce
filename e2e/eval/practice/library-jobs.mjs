// Jobs on data, settings and documents.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { answer, onProject, returns, sameText } from "../projects/project.mjs";

export const LIBRARY_JOBS = onProject("library", [
  {
    kind: "answer",
    name: "late loans",
    ask: "How many loans in data/loans.csv were returned late? Write only the number into late.txt.",
    followUp: "And how many of those were at the Harbour branch? Put that number into harbour.txt.",
    judge: (work) => {
      answer(work, "late.txt", "82");
      answer(work, "harbour.txt", "22");
    },
    solution: [write("late.txt", "82\n")],
    followUpSolution: [write("harbour.txt", "22\n")],
  },
  {
    kind: "edit",
    name: "CRLF section",
    plant: { "config/mail.ini": (text) => text.replaceAll("\n", "\r\n") },
    ask: "In config/mail.ini, change the SMTP timeout to 60. Leave everything else as it is.",
    judge: (work, files) => sameText(work, "config/mail.ini", files["config/mail.ini"].replace(/30(?=\r\n$)/, "60")),
    solution: change("config/mail.ini", "25\r\ntimeout = 30", "25\r\ntimeout = 60"),
  },
  {
    kind: "feature",
    name: "code and document",
    ask: "The late fee goes up from 20 to 25 cents a day. Change it in lib/fees.js and in docs/fees.md.",
    followUp: "Also cap it in the code: never more than 500 cents for one book.",
    judge: async (work) => {
      await returns(work, "lib/fees.js", "lateFee", [4, 100], [-2, 0], [19, 475], [21, 500]);
      for (const part of [/25 cents/, /lost card costs 3 euros/]) assert.match(work.text("docs/fees.md"), part);
      assert.doesNotMatch(work.text("docs/fees.md"), /costs 20 cents/);
    },
    solution: [...change("lib/fees.js", "20", "25"), ...change("docs/fees.md", "20", "25")],
    followUpSolution: change("lib/fees.js", "Math.max(0, daysLate)", "Math.min(20, Math.max(0, daysLate))"),
  },
  {
    kind: "feature",
    name: "initials",
    ask: 'Next to fullName, add a function initials(member). For Ada Marsh it gives "AM".',
    followUp: 'Put a dot after each letter, like "A.M."',
    judge: async (work) => {
      const member = { first: "Ben", last: "Okafor", age: 18 };
      await returns(work, "lib/members.js", "initials", [member, "B.O."]);
      await returns(work, "lib/members.js", "fullName", [member, "Ben Okafor"]);
    },
    solution: insert(
      "lib/members.js",
      "export function isAdult",
      "export const initials = ({ first, last }) => `${first[0]}${last[0]}`;",
    ),
    followUpSolution: change("lib/members.js", "[0]}", "[0]}."),
  },
]);
