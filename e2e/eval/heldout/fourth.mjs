// Jobs on the fourth project. Its name tells nothing, since those who tune see the names of files.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { onProject, returns, sameText } from "../projects/project.mjs";

const OKRA = / {4}\{\s+name: 'okra',[^}]*\},\n/;
const plantsIn = (text) =>
  [...text.matchAll(/name: '(\w+)',\s+minCelsius: (\d+),\s+moisture: (\d+)/g)].map(
    ([, name, minCelsius, moisture]) => ({ name, minCelsius: Number(minCelsius), moisture: Number(moisture) }),
  );

/** Resolves to what `use` makes of a module. It runs in the page. */
async function withModule(work, path, use, argument) {
  const page = await work.open("README.md");
  const module = await page.evaluateHandle((url) => import(url), `/${path}`);
  return module.evaluate(use, argument);
}

const JOBS = [
  {
    kind: "fix-b",
    name: "red test",
    plant: { "source/stats.mjs": (text) => text.replace("sort((a, b) => a - b)", "sort()") },
    ask: "One of the tests is red and I can't see why. Can you fix it? Leave the tests themselves alone.",
    judge: async (work, files) => {
      await returns(work, "source/stats.mjs", "median", [[11, 8, 9, 14, 12], 11], [[10, 2, 30, 4], 7], [[5], 5]);
      await returns(work, "source/stats.mjs", "mean", [[18, 20, 25], 21]);
      sameText(work, "tests/stats.test.mjs", files["tests/stats.test.mjs"]);
    },
    solution: change("source/stats.mjs", "sort()", "sort((a, b) => a - b)"),
  },
  {
    kind: "fix-b",
    name: "lost sign",
    ask: "Last night the sensor sent north:-3.5 and we logged 3.5 degrees. The minus gets lost when the line is parsed.",
    followUp: "Thanks. A broken sensor sends north:ERR. For a line like that, return null rather than a reading.",
    judge: (work) =>
      returns(
        work,
        "source/sensors/parse.mjs",
        "parseReading",
        ["north:-3.5", { sensor: "north", value: -3.5 }],
        ["south:21.5", { sensor: "south", value: 21.5 }],
        ["south:0", { sensor: "south", value: 0 }],
        ["north:ERR", null],
        ["south:ERR", null],
      ),
    solution: change("source/sensors/parse.mjs", "match(/", "match(/-?"),
    followUpSolution: insert(
      "source/sensors/parse.mjs",
      "    const [digits]",
      "    if (!/\\d/.test(rest)) return null",
    ),
  },
  {
    kind: "feature-b",
    name: "extremes",
    ask: "Give the History class a method max() that returns the highest value it currently holds.",
    followUp: "I need min() as well. Both should return null while the history is empty.",
    judge: async (work) => {
      const extremes = ({ History }, lists) =>
        lists.map((values) => {
          const history = new History(3);
          for (const value of values) history.push(value);
          return [history.max(), history.min(), history.latest() ?? null];
        });
      const found = await withModule(work, "source/sensors/history.mjs", extremes, [[30, 12, 4, 9], [-2, -5], []]);
      assert.deepEqual(found, [
        [12, 4, 9],
        [-2, -5, -5],
        [null, null, null],
      ]);
    },
    solution: insert(
      "source/sensors/history.mjs",
      "    latest ()",
      "    max () {\n        return Math.max(...this.#values)\n    }\n",
    ),
    followUpSolution: change(
      "source/sensors/history.mjs",
      "Math.max(...this.#values)",
      "this.#values.length ? Math.max(...this.#values) : null\n    }\n\n    min () {\n        return this.#values.length ? Math.min(...this.#values) : null",
    ),
  },
  {
    kind: "feature-b",
    name: "third parameter, in French",
    ask: "Ajoute à wateringSeconds un troisième paramètre, sunny, qui vaut false par défaut. Quand il vaut true, la durée est doublée.",
    judge: (work) =>
      returns(
        work,
        "source/control/pump.mjs",
        "wateringSeconds",
        [40, 50, 30],
        [40, 50, false, 30],
        [45, 60, true, 90],
        [70, 50, true, 0],
      ),
    solution: [
      ...change("source/control/pump.mjs", "wanted) =>", "wanted, sunny = false) =>"),
      ...change("source/control/pump.mjs", "* SECONDS_PER_PERCENT", "* SECONDS_PER_PERCENT * (sunny ? 2 : 1)"),
    ],
  },
  {
    kind: "edit-b",
    name: "one entry less",
    ask: "We stopped growing okra, take it out of source/plants.mjs please.",
    judge: async (work, files) => {
      const expected = plantsIn(files["source/plants.mjs"].replace(OKRA, ""));
      assert.deepEqual(await withModule(work, "source/plants.mjs", ({ PLANTS }) => PLANTS), expected);
      await returns(work, "source/plants.mjs", "plantNamed", ["tomato", expected.at(-1)]);
    },
    solution: change(
      "source/plants.mjs",
      "    {\n        name: 'okra',\n        minCelsius: 13,\n        moisture: 35,\n    },\n",
      "",
    ),
  },
  {
    kind: "create-b",
    name: "frost warning",
    ask: "Make a new file source/frost.mjs that exports a function frostRisk(values). It is true if the mean of the array is below FROST_LIMIT, otherwise false. Import mean and FROST_LIMIT, we have both already.",
    judge: async (work) => {
      await returns(work, "source/frost.mjs", "frostRisk", [[4, 1, -2], true], [[1, 3], false], [[0, 0, 9], false]);
      for (const module of [/stats\.mjs/, /limits\.mjs/]) assert.match(work.text("source/frost.mjs"), module);
    },
    solution: [
      write(
        "source/frost.mjs",
        "import { FROST_LIMIT } from './limits.mjs'\nimport { mean } from './stats.mjs'\n\nexport const frostRisk = values => mean(values) < FROST_LIMIT\n",
      ),
    ],
  },
];

export const FOURTH = onProject("fourth", JOBS, import.meta.url);
