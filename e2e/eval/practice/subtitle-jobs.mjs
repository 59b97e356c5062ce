// Jobs on a library with tests.
import assert from "node:assert/strict";
import { change, write } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";

const cue = (start, end, text = "Hi") => ({ start, end, text });
const SRT = "1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n00:00:03,000 --> 00:00:04,500\nOne\nTwo\n";
const CUES = [cue(1000, 2000), cue(3000, 4500, "One\nTwo")];

async function stillWorks(work) {
  await returns(work, "src/index.js", "parseSrt", [SRT, CUES]);
  await returns(work, "src/index.js", "toSrt", [CUES, SRT]);
  await returns(work, "src/index.js", "parseTime", ["01:02:03,004", 3723004]);
  await returns(work, "src/index.js", "formatTime", [3723004, "01:02:03,004"]);
  await returns(work, "src/index.js", "shift", [[cue(0, 5)], 10, [cue(10, 15)]]);
  await returns(work, "src/index.js", "duration", [cue(5, 25), 20]);
  await returns(work, "src/cue.js", "isBlank", [cue(0, 1, " "), true], [cue(0, 1), false]);
  await returns(work, "src/vtt.js", "toVtt", [[CUES[0]], "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nHi\n"]);
  await returns(work, "src/words.js", "wordCount", [cue(0, 1, "<i> a b </i>"), 2]);
  await returns(work, "src/speed.js", "charsPerSecond", [cue(0, 500), 4]);
  await returns(
    work,
    "src/speed.js",
    "isTooFast",
    [cue(0, 1000, "x".repeat(17)), false],
    [cue(0, 1000, "x".repeat(18)), true],
  );
  await returns(work, "src/lines.js", "longLines", [
    cue(0, 1, `${"x".repeat(42)}\n${"y".repeat(43)}`),
    ["y".repeat(43)],
  ]);
  await returns(work, "src/overlap.js", "overlaps", [cue(0, 9), cue(5, 20), true], [cue(0, 9), cue(9, 20), false]);
  await returns(work, "src/find.js", "cueAt", [CUES, 3000, CUES[1]], [CUES, 2000, null]);
  await returns(work, "src/filename.js", "subtitleName", ["dune", "fr", "dune.fr.srt"]);
}

const JOBS = [
  {
    kind: "fix",
    name: "62 minutes",
    plant: { "src/time.js": (text) => text.replace("Math.floor(ms / 60000) % 60", "Math.floor(ms / 60000)") },
    ask: "Subtitles for long films come out with times like 01:62:03,004 where it should be 01:02:03,004. Can you fix that?",
    judge: (work) =>
      returns(
        work,
        "src/time.js",
        "formatTime",
        [7200000, "02:00:00,000"],
        [3599999, "00:59:59,999"],
        [0, "00:00:00,000"],
      ),
    solution: change("src/time.js", "Math.floor(ms / 60000)", "Math.floor(ms / 60000) % 60"),
  },
  {
    kind: "fix",
    name: "red overlap test",
    plant: { "src/overlap.js": (text) => text.replace("&&", "||") },
    ask: "CI is red after my last merge and I can't see why. Run the tests and repair whatever I broke in src.",
    judge: (work) =>
      returns(
        work,
        "src/overlap.js",
        "overlaps",
        [cue(0, 10), cue(50, 60), false],
        [cue(50, 60), cue(0, 10), false],
        [cue(0, 90), cue(5, 6), true],
      ),
    solution: change("src/overlap.js", "||", "&&"),
  },
  {
    kind: "fix",
    name: "negative times",
    ask: "shift() with a negative offset can give times below zero. Start and end should both stop at 0.",
    followUp: "Cues that now end at 0 are useless, leave them out of the result.",
    judge: (work) =>
      returns(
        work,
        "src/shift.js",
        "shift",
        [[cue(0, 400), cue(400, 1000), cue(500, 1500), cue(2000, 3000)], -1000, [cue(0, 500), cue(1000, 2000)]],
        [[], -5, []],
      ),
    solution: change(
      "src/shift.js",
      "cue.start + ms, end: cue.end + ms",
      "Math.max(0, cue.start + ms), end: Math.max(0, cue.end + ms)",
    ),
    followUpSolution: change("src/shift.js", "}));", "})).filter((cue) => cue.end > 0);"),
  },
  {
    kind: "edit",
    name: "rename clean",
    renamed: "clean",
    ask: "The function name clean is too vague. Rename it to stripTags, also where it's used.",
    judge: async (work) => {
      await returns(work, "src/tags.js", "stripTags", ["<i>a</i> <b>b</b>", "a b"]);
      assert.ok(!(await work.exports("src/tags.js")).includes("clean"), "clean is still exported");
      assert.doesNotMatch(work.text("src/words.js"), /\bclean\(/);
    },
    solution: [...change("src/tags.js", "clean", "stripTags"), ...change("src/words.js", "clean", "stripTags")],
  },
  {
    kind: "feature",
    name: "search cues",
    ask: "I need searchCues(cues, word) in src/find.js. It should return all the cues whose text contains the word.",
    followUp: "Searching for hello doesn't find Hello. Make it ignore case.",
    judge: (work) => {
      const cues = [cue(0, 1, "Hello there"), cue(1, 2, "Bye"), cue(2, 3, "oh hello")];
      const found = [cues[0], cues[2]];
      return returns(
        work,
        "src/find.js",
        "searchCues",
        [cues, "hello", found],
        [cues, "HELLO", found],
        [cues, "cat", []],
      );
    },
    solution: change(
      "src/find.js",
      "export function cueAt",
      "export const searchCues = (cues, word) => cues.filter((cue) => cue.text.includes(word));\n\nexport function cueAt",
    ),
    followUpSolution: change("src/find.js", "text.includes(word)", "text.toLowerCase().includes(word.toLowerCase())"),
  },
  {
    kind: "create",
    name: "transcript",
    ask: "New file src/transcript.js please, exporting toTranscript(cues): the texts of all the cues as one string, joined with a single space.",
    followUp: "Skip the blank cues. There's already a helper for that in src/cue.js.",
    judge: (work) =>
      returns(
        work,
        "src/transcript.js",
        "toTranscript",
        [[cue(0, 1, "Come in."), cue(1, 2, "  "), cue(2, 3, ""), cue(3, 4, "Thanks.")], "Come in. Thanks."],
        [[], ""],
      ),
    solution: [
      write("src/transcript.js", 'export const toTranscript = (cues) => cues.map((cue) => cue.text).join(" ");\n'),
    ],
    followUpSolution: change(
      "src/transcript.js",
      "export const toTranscript = (cues) => cues",
      'import { isBlank } from "./cue.js";\n\nexport const toTranscript = (cues) => cues.filter((cue) => !isBlank(cue))',
    ),
  },
  {
    kind: "fix",
    name: "empty file, in French",
    ask: "parseSrt plante quand le fichier est vide ou ne contient que des espaces. Dans ce cas il faut renvoyer un tableau vide.",
    judge: (work) => returns(work, "src/srt.js", "parseSrt", ["", []], ["   ", []], [" \n\n", []]),
    solution: change(
      "src/srt.js",
      "  return source.trim()",
      '  if (source.trim() === "") return [];\n  return source.trim()',
    ),
  },
  {
    kind: "feature",
    name: "optional extension",
    ask: 'subtitleName always ends in .srt. Give it an optional third parameter for the extension, so subtitleName("dune", "fr", "vtt") is "dune.fr.vtt". Existing calls must keep working.',
    judge: (work) =>
      returns(
        work,
        "src/filename.js",
        "subtitleName",
        ["dune", "fr", "vtt", "dune.fr.vtt"],
        ["up", "de", "ass", "up.de.ass"],
      ),
    solution: [
      ...change("src/filename.js", "language)", 'language, extension = "srt")'),
      ...change("src/filename.js", ".srt`", ".${extension}`"),
    ],
  },
];

export const SUBTITLE_JOBS = onProject("subtitle", JOBS, import.meta.url, {
  mayChange: /^(src|test|docs)\/|^(README|CHANGELOG)\.md$/,
  stillWorks,
});
