// The grep tool, compiled to wasm, beside JavaScript's RegExp: both in this Node, on 10 MB of Go's own source.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../../scripts/command.mjs";

const SIZE = 10 << 20;
const RUNS = 9;
/** By the names of BenchmarkGrep's cases. */
const PATTERNS = { literal: /ErrUnexpectedEOF/g, short: /Mutex/g, either: /todo|fixme/gi };

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const goRoot = run("go", ["env", "GOROOT"]);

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
  const program = `${folder}.wasm`;
  try {
    texts.forEach((text, i) => writeFileSync(join(folder, `${i}.go`), text));
    run("go", ["test", "-c", "-o", program, "./wasm/internal/toolbox"], {
      cwd: ROOT,
      env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
    });
    const flags = ["-test.run=^$", "-test.bench=Grep", "-test.benchtime=3x", `-test.count=${RUNS}`];
    const runner = join(goRoot, "lib/wasm/wasm_exec_node.js");
    return run(process.execPath, [runner, program, ...flags], { env: { BUTTERCUP_GREP_FOLDER: folder } });
  } finally {
    for (const path of [program, folder]) rmSync(path, { recursive: true, force: true });
  }
}

const texts = sourceTexts();
const report = benchmark(texts);
console.log(`grep over 10 MB in ${texts.length} files, median of ${RUNS} (target: at most 10 times RegExp)`);
for (const [name, pattern] of Object.entries(PATTERNS)) {
  const theirs = median(Array.from({ length: RUNS }, () => timeRegExp(texts, pattern)));
  const figures = ["first", "again"].map((turn) => {
    const runs = [
      ...report.matchAll(new RegExp(`Grep/${name}/${turn}\\s+\\d+\\s+(\\d+) ns/op.*?([\\d.]+) lines`, "g")),
    ];
    assert.equal(Number(runs[0][2]), countLines(texts, pattern), `grep and RegExp disagree on ${pattern}`);
    const ours = median(runs.map((found) => found[1] / 1e6));
    return `${turn} ${ours.toFixed(1)} ms (${(ours / theirs).toFixed(1)} times)`;
  });
  console.log(`  ${String(pattern).padEnd(20)} RegExp ${theirs.toFixed(1)} ms; ${figures.join("; ")}`);
}
