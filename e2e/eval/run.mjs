// `make eval`: scores a real model on small jobs, through the built page. docs/models.md has the results.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { closeAll, openReal, ROOT } from "../lib/browser.mjs";
import { attempt, describe, summarize } from "./attempt.mjs";
import { JOBS } from "./jobs/index.mjs";

const USAGE = `Usage: make eval ARGS="--url http://localhost:11434 [options]"
  --url URL            the endpoint's base URL; a key is read from BUTTERCUP_API_KEY
  --provider NAME      ollama, or any other in KEYS
  --model NAME         a local server's first, if left out
  --recoveries on|off  whether calls in text and near-miss arguments are mended (on)
  --window TOKENS      the context window (what the server reports)
  --effort LEVEL       off, low, medium or high (medium)
  --steps N            the most steps for one job (12)
  --seconds N          the most time for one job (600)
  --parallel N         how many jobs run at once, for a server that batches (1)
  --only PATTERN       only the jobs whose "kind: name" matches`;

function readOptions() {
  const defaults = { url: "", provider: "ollama", model: "", recoveries: "on", window: "0", effort: "medium" };
  Object.assign(defaults, { steps: "12", seconds: "600", parallel: "1", only: "" });
  const options = Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]);
  const { values } = parseArgs({ options: Object.fromEntries(options) });
  const counts = values.seconds > 0 && /^[1-9]\d?$/.test(values.parallel);
  if (!URL.canParse(values.url) || !["on", "off"].includes(values.recoveries) || !counts) {
    throw new Error(USAGE);
  }
  return values;
}

async function evaluate({ url, provider, model, recoveries, window, effort, steps, seconds, parallel, only }) {
  const jobs = JOBS.filter(({ kind, name }) => new RegExp(only, "i").test(`${kind}: ${name}`));
  if (jobs.length === 0) throw new Error(`No job matches ${only}.`);
  const settings = { provider, baseUrl: url, model, effort, recoveries: recoveries === "on" };
  Object.assign(settings, { contextWindow: Number(window), maxSteps: Number(steps) });
  const openOne = () => openReal({ ...settings, apiKey: process.env.BUTTERCUP_API_KEY });
  const pages = [];
  while (pages.length < Math.min(parallel, jobs.length)) pages.push(await openOne());
  const { ready } = pages[0];
  console.log(`${ready} Recoveries are ${recoveries}.`);

  const record = join(ROOT, "e2e/output", `eval-recoveries-${recoveries}.json`);
  mkdirSync(join(record, ".."), { recursive: true });
  const outcomes = [];
  async function work({ tab }) {
    while (jobs.length > 0) {
      outcomes.push(await attempt(tab, jobs.shift(), { seconds: Number(seconds) }));
      console.log(describe(outcomes.at(-1)));
      writeFileSync(record, JSON.stringify({ ready, settings, outcomes }, null, 2));
    }
  }
  await Promise.all(pages.map(work));
  console.log(`${summarize(outcomes)}\nEach call and last reply is in ${record}`);
}

try {
  await evaluate(readOptions());
} catch (fault) {
  console.error(fault.message);
  process.exitCode = 1;
} finally {
  await closeAll();
}
