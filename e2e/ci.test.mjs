// The scripts behind the workflows: what a test run says that it left out, and the order of a release.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../scripts/command.mjs";

/** Runs a program as GitHub would, in a new folder of these files, which is also first on PATH. */
function onGitHub(t, files, program, ...args) {
  const cwd = mkdtempSync(join(tmpdir(), "buttercup-ci-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text, { mode: 0o755 });
  const env = { ...process.env, GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary") };
  env.PATH = cwd + delimiter + env.PATH;
  delete env.NODE_TEST_CONTEXT;
  const { status, stdout } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  return { status, stdout, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

const goTest = (t, tests) =>
  onGitHub(
    t,
    { "go.mod": "module sample\n", "a_test.go": `package sample\nimport "testing"\n${tests}` },
    process.execPath,
    ...[join(ROOT, "scripts/gotest.mjs"), "-vet=off", "."],
  );

test("a Go run names the tests that it left out, in its output, a warning and the summary", (t) => {
  const run = goTest(
    t,
    `func TestCorpus(t *testing.T) { t.Skip("100% of the corpus is missing") }
     func TestQuiet(t *testing.T) { t.Log("chatter") }`,
  );
  assert.equal(run.status, 0);
  assert.match(run.stdout, /^ok\s+sample[^]*^Go tests left out: 1$/m);
  assert.match(run.stdout, /^::warning title=Go tests left out::- sample TestCorpus: 100%25 of the corpus/m);
  assert.match(run.read("summary"), /TestCorpus: 100% of the corpus is missing/);
  assert.doesNotMatch(run.stdout, /chatter/);
});

test("a Go test that fails, crashes or does not compile fails the run, with its words", (t) => {
  for (const [body, words] of [
    [`t.Fatal("wrong sum")`, /wrong sum/],
    [`go panic("off the test's goroutine"); select {}`, /off the test's goroutine/],
    ["missing()", /undefined: missing/],
  ]) {
    const run = goTest(t, `func TestA(t *testing.T) { ${body} }`);
    assert.equal(run.status, 1);
    assert.match(run.stdout, words);
  }
});

test("a browser run names the tests and the suites that it left out", (t) => {
  const tests = `import { describe, test } from "node:test";
    test("runs", () => {});
    test("real traces", { skip: "no corpus" }, () => {});
    describe("in Firefox", { skip: "no Firefox" }, () => {});`;
  const reporter = `--test-reporter=${join(ROOT, "scripts/skipped.mjs")}`;
  const run = onGitHub(t, { "a.test.mjs": tests }, process.execPath, "--test", reporter, "a.test.mjs");
  assert.match(run.stdout, /^::warning .*::- real traces: no corpus%0A- in Firefox: no Firefox$/m);
  assert.match(run.read("summary"), /Browser tests left out: 2/);
});

/** gh in a repository with immutable releases. The file "state" is none, draft or published. */
const gh = `#!/bin/sh
state=$(cat state)
case "$2 $state" in
  "view none") exit 1 ;;
  "view draft") echo true ;;
  "view published") echo false ;;
  "create none") case "$*" in *--draft*) echo draft ;; *) echo published ;; esac > state ;;
  "upload draft") cp "$4" asset ;;
  "edit draft") echo published > state ;;
  *) echo "HTTP 422" >&2; exit 1 ;;
esac`;

test("a release gets its file while it is a draft, and is never published without it", (t) => {
  const release = (files) => onGitHub(t, { gh, ...files }, join(ROOT, ".github/release.sh"), "v1", "page.html");
  for (const state of ["none", "draft"]) {
    const run = release({ state, "page.html": "The page" });
    assert.deepEqual([run.status, run.read("state"), run.read("asset")], [0, "published\n", "The page"]);
  }
  const lost = release({ state: "none" });
  assert.deepEqual([lost.status, lost.read("state")], [1, "draft\n"]);
  const late = release({ state: "published", "page.html": "The page" });
  assert.equal(late.status, 1);
  assert.match(late.stdout, /::error::v1 was published before/);
});

test("every action is of a version that runs on Node 24", () => {
  const first = { checkout: 5, "setup-go": 6, "setup-node": 5, "upload-artifact": 6, "download-artifact": 7 };
  Object.assign(first, { "upload-pages-artifact": 5, "deploy-pages": 5 });
  const folder = join(ROOT, ".github/workflows");
  const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const used = [...text.join("").matchAll(/uses: (?:actions\/)?(\S+)@v?(\w+)/g)];
  assert.ok(used.length);
  for (const [line, name, version] of used) assert.ok(Number(version) >= first[name], line);
});
