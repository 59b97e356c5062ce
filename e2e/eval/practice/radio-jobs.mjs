// Jobs on data, settings, documents and scripts.
import assert from "node:assert/strict";
import { change, write } from "../jobs/steps.mjs";
import { onProject, returns, sameText } from "../projects/project.mjs";

const NOTHING = /^$/;
const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);

const JOBS = [
  {
    kind: "answer",
    name: "royalty figures",
    ask: "For the royalty form: what's the total number of seconds we played Mara Quill, going by data/plays.csv? Save just the number in seconds.txt.",
    followUp: "They also want the length in seconds of her longest play. Just the number again, in longest.txt.",
    judge: (work) => {
      assert.equal(work.text("seconds.txt").trim(), "5844");
      assert.equal(work.text("longest.txt").trim(), "354");
    },
    solution: [write("seconds.txt", "5844\n")],
    followUpSolution: [write("longest.txt", "354\n")],
  },
  {
    kind: "create",
    name: "who needs a key",
    ask: "I want to mail the presenters who don't have a key yet. Put their email addresses in no-key.txt, one per line, nothing else.",
    judge: (work) =>
      assert.deepEqual(
        lines(work.text("no-key.txt")).sort(),
        ["imran", "sofie", "tom"].map((name) => `${name}@larkhill.example`),
      ),
    solution: [write("no-key.txt", "tom@larkhill.example\nimran@larkhill.example\nsofie@larkhill.example\n")],
  },
  {
    kind: "edit",
    name: "mobile bitrate",
    mayChange: /^config\/stream\.yml$/,
    ask: "The mobile stream uses too much data. Drop its bitrate to 64, the main one stays.",
    followUp: "With that saving, mobile can take 350 listeners.",
    judge: (work, files) =>
      assert.deepEqual(
        lines(work.text("config/stream.yml").replace(/[ \t]*#.*/g, "")),
        lines(files["config/stream.yml"].replace(/128\n {2}max_listeners: 200\n$/, "64\n  max_listeners: 350\n")),
      ),
    solution: change("config/stream.yml", "aac\n  bitrate: 128", "aac\n  bitrate: 64"),
    followUpSolution: change("config/stream.yml", "64\n  max_listeners: 200", "64\n  max_listeners: 350"),
  },
  {
    kind: "edit",
    name: "new phone number",
    mayChange: /^(config\/station\.json|docs\/(call-ins|contacts)\.md)$/,
    ask: "The studio's phone number changed from 555 0171 to 555 0926. Update it everywhere.",
    judge: (work, files) => {
      for (const [path, text] of Object.entries(files)) sameText(work, path, text.replaceAll("555 0171", "555 0926"));
    },
    solution: ["config/station.json", "docs/call-ins.md", "docs/contacts.md"].flatMap((path) =>
      change(path, "555 0171", "555 0926"),
    ),
  },
  {
    kind: "fix",
    name: "broken settings",
    mayChange: /^config\/station\.json$/,
    plant: { "config/station.json": (text) => text.replace('"recordings",', '"recordings"') },
    ask: "The playout program won't start, it says config/station.json is not valid JSON. Please sort it out.",
    followUp: "Thanks. While you're there, turn recording on.",
    judge: (work, files) => {
      const expected = JSON.parse(files["config/station.json"].replace('"recordings"', '"recordings",'));
      expected.recording.enabled = true;
      assert.deepEqual(JSON.parse(work.text("config/station.json")), expected);
    },
    solution: change("config/station.json", '"recordings"', '"recordings",'),
    followUpSolution: change("config/station.json", 'false,\n    "folder"', 'true,\n    "folder"'),
  },
  {
    kind: "edit",
    name: "drop a section",
    mayChange: /^docs\/studio\.md$/,
    ask: "We finally got rid of the minidisc player. Take that section out of the studio guide.",
    judge: (work, files) =>
      assert.deepEqual(
        lines(work.text("docs/studio.md")),
        lines(files["docs/studio.md"].replace(/## Minidisc[^#]+/, "")),
      ),
    solution: change(
      "docs/studio.md",
      "## Minidisc player\n\nInsert the disc and wait for the green light.\nNever eject while it is writing.\n\n",
      "",
    ),
  },
  {
    kind: "fix",
    name: "glued seconds",
    mayChange: /^scripts\/(airtime|csv)\.js$/,
    ask: 'totalSeconds gives me "0180240" for two plays of 180 and 240 seconds read from the CSV. I expected 420.',
    judge: async (work) => {
      // The numbers may be made in the parser or in the sum.
      const plays = await work.call(
        "scripts/csv.js",
        "parseCsv",
        "id,show,artist,seconds\n1,Folk Hour,A,180\n2,Town Talk,B,245\n",
      );
      assert.deepEqual(
        plays.map(({ show }) => show),
        ["Folk Hour", "Town Talk"],
      );
      await returns(work, "scripts/airtime.js", "totalSeconds", [plays, 425], [[], 0]);
      await returns(work, "scripts/airtime.js", "playsOf", [plays, "B", [plays[1]]]);
    },
    solution: change("scripts/airtime.js", "play.seconds", "Number(play.seconds)"),
  },
  {
    kind: "feature",
    name: "afternoon, in Portuguese",
    mayChange: /^scripts\/greeting\.js$/,
    ask: 'A função greeting diz "Good evening" às duas da tarde. Das 12 até às 17 horas, inclusive, deve devolver "Good afternoon".',
    followUp: 'E das 22 às 23 horas, inclusive, deve devolver "Good night".',
    judge: (work) => {
      const hours = {
        0: "morning",
        11: "morning",
        12: "afternoon",
        17: "afternoon",
        18: "evening",
        21: "evening",
        22: "night",
        23: "night",
      };
      return returns(
        work,
        "scripts/greeting.js",
        "greeting",
        ...Object.entries(hours).map(([hour, word]) => [Number(hour), `Good ${word}`]),
      );
    },
    solution: change(
      "scripts/greeting.js",
      '  return "Good evening"',
      '  if (hour < 18) return "Good afternoon";\n  return "Good evening"',
    ),
    followUpSolution: change(
      "scripts/greeting.js",
      '  return "Good evening"',
      '  if (hour >= 22) return "Good night";\n  return "Good evening"',
    ),
  },
];

export const RADIO_JOBS = onProject("radio", JOBS, import.meta.url, { mayChange: NOTHING });
