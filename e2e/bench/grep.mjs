// The grep tool, compiled to wasm as the core is, beside JavaScript's RegExp. Both run in this Node: in the page,
// the step around a call would take longer than the search.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../../scripts/command.mjs";
import { CORE_FLAGS } from "../../scripts/sources.mjs";
import { temporaryFolder } from "../lib/browser.mjs";
import { compare, heading, interleave, ms, note } from "./lib/measure.mjs";
import { GO_ROOT, sourceBatches } from "./lib/sources.mjs";

/** By the names of BenchmarkGrep's cases. */
const PATTERNS = { literal: /ErrUnexpectedEOF/g, short: /Mutex/g, either: /todo|fixme/gi };
const REPEATS = 5;

/** The least that a grep must do: find each line that matches. It neither numbers nor prints them. */
function countLines(texts, pattern) {
  let lines = 0;
  for (const text of texts) {
    for (pattern.lastIndex = 0; pattern.test(text); lines++) {
      pattern.lastIndex = text.indexOf("\n", pattern.lastIndex) + 1 || text.length;
    }
  }
  return lines;
}

const [files] = sourceBatches(10 << 20);
const texts = files.map(([, text]) => text);
const [folder, program] = [temporaryFolder(), join(temporaryFolder(), "toolbox.wasm")];
texts.forEach((text, i) => writeFileSync(join(folder, `${i}.go`), text));
const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
run("go", ["test", "-c", "-trimpath", ...CORE_FLAGS, "-o", program, "./wasm/internal/tools/toolbox"], {
  cwd: ROOT,
  env,
});

function timeRegExp(pattern) {
  const start = performance.now();
  for (let n = 0; n < REPEATS; n++) countLines(texts, pattern);
  return (performance.now() - start) / REPEATS;
}

/** Gives the time of each case, under names such as "literal/again". */
function timeGrep() {
  const flags = ["-test.run=^$", "-test.bench=Grep", `-test.benchtime=${REPEATS}x`];
  const runner = join(GO_ROOT, "lib/wasm/wasm_exec_node.js");
  const report = run(process.execPath, [runner, program, ...flags], { env: { BUTTERCUP_GREP_FOLDER: folder } });
  const times = {};
  for (const [, name, turn, ns, lines] of report.matchAll(
    /Grep\/(\w+)\/(\w+)\s+\d+\s+(\d+) ns\/op.*?([\d.]+) lines/g,
  )) {
    assert.equal(Number(lines), countLines(texts, PATTERNS[name]), `grep and RegExp disagree on ${PATTERNS[name]}`);
    times[`${name}/${turn}`] = ns / 1e6;
  }
  return times;
}

const cases = Object.entries(PATTERNS);
const { grep, regExp } = await interleave({
  grep: timeGrep,
  regExp: () => Object.fromEntries(cases.map(([name, pattern]) => [name, timeRegExp(pattern)])),
});
heading(`grep over 10 MB in ${texts.length} files that are already loaded`);
for (const [name, pattern] of cases) compare([`${pattern}`, grep[`${name}/again`]], ["RegExp", regExp[name]], 10);
note(`a file's first search also checks its encoding: ${cases.map(([name]) => ms(grep[`${name}/first`])).join(", ")}`);
