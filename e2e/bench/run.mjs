// `make bench`: every benchmark, or those named in ARGS. docs/performance.md describes them.
import { cpus } from "node:os";
import { main, run } from "../../scripts/command.mjs";
import { findChromium } from "../../scripts/install.mjs";
import { closeAll } from "../lib/browser.mjs";
import { RUNS } from "./lib/measure.mjs";

const ALL = [
  "start",
  "deltas",
  "replies",
  "steps",
  "edit",
  "check",
  "grep",
  "transcript",
  "review",
  "growth",
  "memory",
  "capacity",
  "preview",
  "packages",
  "shell",
  "node",
  "mcp",
  "folder",
  "terminal",
  "tab",
];

await main(import.meta.url, async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
  const unknown = names.find((name) => !ALL.includes(name));
  if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from: ${ALL.join(", ")}.`);
  console.log(`${run(await findChromium(), ["--version"])}; ${cpus().length} x ${cpus()[0].model}; medians of ${RUNS}`);
  for (const name of names) {
    console.log();
    await import(`./${name}.mjs`).finally(closeAll);
  }
});
