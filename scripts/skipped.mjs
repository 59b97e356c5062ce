// Says which tests a run left out, and why. Its default export is a reporter for `node --test`.
import { appendFileSync } from "node:fs";

/** @typedef {{name: string, reason: string}} Skip */

/**
 * Returns the lines to print. On GitHub they hold a warning, and the job's summary gets the list too.
 * @param {string} kind
 * @param {Skip[]} skips
 */
export function reportSkips(kind, skips) {
  if (!skips.length) return "";
  const title = `${kind} tests left out: ${skips.length}`;
  const list = skips.map(({ name, reason }) => `- ${name}: ${reason || "no reason given"}`).join("\n");
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, `### ${title}\n\n${list}\n\n`);
  const escaped = list.replace(/[%\r\n]/g, encodeURIComponent);
  return `\n${title}\n${list}\n${GITHUB_ACTIONS ? `::warning title=${kind} tests left out::${escaped}\n` : ""}`;
}

/** @param {AsyncIterable<{type: string, data: {name: string, skip?: string | boolean}}>} events */
export default async function* reporter(events) {
  const skips = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" || !data.skip) continue;
    skips.push({ name: data.name, reason: data.skip === true ? "" : data.skip });
  }
  yield reportSkips("Browser", skips);
}
