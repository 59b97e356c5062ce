// Real source text to work on: Go's own, which every machine that builds ButterCup has.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../../scripts/command.mjs";

export const GO_ROOT = run("go", ["env", "GOROOT"]);

/** Yields [path, text] in name order. Generated files are left out, because they deflate too well. */
export function* sourceFiles() {
  const folder = join(GO_ROOT, "src");
  for (const path of readdirSync(folder, { recursive: true }).sort()) {
    if (!/^(?!cmd|vendor|.*testdata).*\.go$/.test(path)) continue;
    const text = readFileSync(join(folder, path), "utf8");
    if (!text.includes("DO NOT EDIT")) yield [path, text];
  }
}

/** Yields lists of [path, text], each of about `bytes`. */
export function* sourceBatches(bytes) {
  let [batch, size] = [[], 0];
  for (const file of sourceFiles()) {
    batch.push(file);
    if ((size += Buffer.byteLength(file[1])) < bytes) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
}
