// Gives one job to the page, in a workspace of its own.
import { verdict } from "./judge.mjs";

/** Runs in the page. Resolves to how the line ended, the status bar's last figures and the calls that were made. */
async function request([line, seconds]) {
  let status;
  const cards = new Map();
  const stopListening = buttercup.on((event) => {
    if (event.type === "status") status = event;
    if (event.type === "item" && event.card) cards.set(event.id, event.card);
    if (event.type === "retract") cards.delete(event.id);
  });
  const timer = setTimeout(buttercup.stop, 1000 * seconds);
  const done = await buttercup.send(line);
  clearTimeout(timer);
  stopListening();
  return { done, status, calls: [...cards.values()] };
}

/** Runs in the page. */
async function readAll() {
  const paths = await buttercup.files.list();
  return Promise.all(paths.map(async (path) => [path, [...(await buttercup.files.bytes(path))]]));
}

/** Resolves to the job's outcome; `failure` is "" if it passed. After `seconds`, STOP is pressed and the files are judged as they are. */
export async function attempt(tab, job, { seconds = 600, workspace = job.name } = {}) {
  const fresh = await tab.send(`/workspace new ${workspace}`);
  if (!fresh.ok) throw new Error(fresh.text);
  if (Object.keys(job.files).length > 0) await tab.write(job.files);
  const started = Date.now();
  const { done, status, calls } = await tab.page.evaluate(request, [job.ask, seconds]);
  const took = Math.round((Date.now() - started) / 1000);
  const files = new Map((await tab.page.evaluate(readAll)).map(([path, bytes]) => [path, Buffer.from(bytes)]));
  const { step: steps = 0, input = 0, cached = 0, output = 0 } = status ?? {};
  const failure = await verdict(job, files);
  return { kind: job.kind, name: job.name, failure, steps, input, cached, output, seconds: took, done, calls };
}

/** A server that does not count cached tokens looks like one that caches none. */
const share = ({ input, cached }) => (cached ? `${Math.round((100 * cached) / input)}%` : "none reported as");

/** One outcome as a line of the report. */
export function describe(outcome) {
  const { kind, name, failure, steps, input, output, seconds, done } = outcome;
  const figures = `${steps} steps, ${input} in (${share(outcome)} cached), ${output} out, ${seconds} s`;
  const why = [failure, done.ok ? "" : done.text.split("\n")[0]].filter(Boolean).map((text) => `\n       ${text}`);
  return `${failure ? "FAIL" : "pass"}   ${`${kind}: ${name}`.padEnd(32)} ${figures}${why.join("")}`;
}

/** The report's last line. */
export function summarize(outcomes) {
  const sum = (field) => outcomes.reduce((total, outcome) => total + outcome[field], 0);
  const passed = outcomes.filter(({ failure }) => !failure).length;
  const cached = share({ input: sum("input"), cached: sum("cached") });
  return (
    `Passed ${passed} of ${outcomes.length} jobs in ${sum("steps")} steps and ${sum("seconds")} s. ` +
    `Tokens: ${sum("input")} in (${cached} cached), ${sum("output")} out.`
  );
}
