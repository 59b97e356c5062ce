// The grep tool, compiled to wasm, beside JavaScript's RegExp: both in this Node, on 10 MB of Go's own source.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/command.mjs";

const SIZE = 10 << 20;
const RUNS = 9;
/** By the names of BenchmarkGrep's cases. */
const PATTERNS = { literal: /ErrUnexpectedEOF/g, short: /Mutex/g, either: /todo|fixme/gi };

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const run = (program, args, env) => execFileSync(program, args, { cwd: ROOT, encoding: "utf8", env });
const goRoot = run("go", ["env", "GOROOT"]).trim();

function sourceTexts() {
  const texts = [];
  const folder = join(goRoot, "src");
  const names = readdirSync(folder, { recursive: true }).filter((name) => /^[d-z](?!.*testdata).*\.go$/.test(name));
  for (let size = 0, sorted = names.sort(); size < SIZE; size += Buffer.byteLength(texts.at(-1))) {
    texts.push(readFileSync(join(folder, sorted.shift()), "utf8"));
  }
  return texts;
}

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

function timeRegExp(texts, pattern) {
  const start = performance.now();
  countLines(texts, pattern);
  return performance.now() - start;
}

/** What the Go benchmark prints for these texts. */
function benchmark(texts) {
  const folder = mkdtempSync(join(tmpdir(), "buttercup-grep-"));
  const [program, files] = [`${folder}.wasm`, folder];
  try {
    texts.forEach((text, i) => writeFileSync(join(files, `${i}.go`), text));
    run("go", ["test", "-c", "-o", program, "./wasm/internal/toolbox"], { ...process.env, GOOS: "js", GOARCH: "wasm" });
    const flags = ["-test.run=^$", "-test.bench=Grep", "-test.benchtime=3x", `-test.count=${RUNS}`];
    const runner = join(goRoot, "lib/wasm/wasm_exec_node.js");
    return run(process.execPath, [runner, program, ...flags], { BUTTERCUP_GREP_FOLDER: files });
  } finally {
    for (const path of [program, files]) rmSync(path, { recursive: true, force: true });
  }
}

const texts = sourceTexts();
const report = benchmark(texts);
console.log(`grep over 10 MB in ${texts.length} files, median of ${RUNS} (target: at most 10 times RegExp)`);
for (const [name, pattern] of Object.entries(PATTERNS)) {
  const runs = [...report.matchAll(new RegExp(`Grep/${name}\\s+\\d+\\s+(\\d+) ns/op.*?([\\d.]+) lines`, "g"))];
  assert.equal(Number(runs[0][2]), countLines(texts, pattern), `grep and RegExp disagree on ${pattern}`);
  const ours = median(runs.map((found) => found[1] / 1e6));
  const theirs = median(runs.map(() => timeRegExp(texts, pattern)));
  const figures = `${ours.toFixed(1)} ms, RegExp ${theirs.toFixed(1)} ms: ${(ours / theirs).toFixed(1)} times`;
  console.log(`  ${String(pattern).padEnd(22)} ${figures}`);
}
