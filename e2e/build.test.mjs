// The build and the server behind `make run`, tried on a miniature project so that each case takes a moment.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, ROOT, servePage, temporaryFolder } from "./lib/index.mjs";

const AWKWARD = "<!-- <script> </SCRIPT> </script> $& $' é";
const goProgram = (extra = "") => `package main\nimport _ "example.com/borrowed"\n${extra}\nfunc main() {}\n`;

const PROJECT = {
  "go.mod": "module mini\ngo 1.26\nrequire example.com/borrowed v1.0.0\nreplace example.com/borrowed => ./borrowed\n",
  "borrowed/go.mod": "module example.com/borrowed\n",
  "borrowed/b.go": "package borrowed\n",
  "borrowed/LICENSE": "Terms of <the> borrowed module",
  "wasm/cmd/core/main.go": goProgram(),
  "wasm/cmd/toolchain/main.go": goProgram(),
  "js/inner/worker/1.js": "const first = 1;",
  "js/inner/worker/2.js": "const second = 2;",
  "js/inner/empty/.keep": "",
  "js/vendor/marks.mjs": `import { tags } from "@lezer/highlight"; window.runs = (window.runs ?? 0) + !!tags.comment;`,
  "js/index.js": `for (const path of ["js/namespace", "build/manifest", "js/assets", "js/awkward"])
    document.write(\`<script src="\${path}.js"></script>\`);`,
  "js/early.js": `window.early = true;`,
  "js/awkward.js": `window.awkward = [${JSON.stringify(AWKWARD)}, /<!--/u.test("<" + "!--")]; // </script>`,
  "css/look.css": `p::after { content: "</style>"; background: url(dot.svg) }`,
  "css/dot.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`,
  "docs/manual.md": "kept",
  "index.html": `<!doctype html><meta charset="utf-8"><link rel="icon" href="css/dot.svg">
    <link rel="stylesheet" href="css/look.css"><script src="js/early.js"></script>
    <body><p>mini</p><!-- <script src="js/gone.js"></script> -->
    <script src="js/index.js"></script></body>`,
};

const root = temporaryFolder();
const read = (path) => fs.readFileSync(join(root, path), "utf8");
const node = (script) => spawnSync(process.execPath, [script], { cwd: root, encoding: "utf8" });

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
  }
}

async function visit(t, url) {
  const page = await (await browser()).newPage();
  t.after(() => page.close());
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, fetched: () => requests.filter((address) => address !== url && !address.startsWith("blob:")) };
}

async function assertWorks(page) {
  const seen = await page.evaluate(async () => {
    await Promise.all([App.Assets.script("marks"), App.Assets.script("marks")]);
    return {
      awkward: window.awkward,
      early: window.early,
      style: getComputedStyle(document.querySelector("p"), "::after").content,
      worker: await App.Assets.text("worker"),
      compiledOnce: (await App.Assets.module("toolchain")) === (await App.Assets.module("toolchain")),
      runs: window.runs,
      unknown: await App.Assets.text("empty").catch((error) => error.message),
    };
  });
  assert.deepEqual(seen, {
    awkward: [AWKWARD, true],
    early: true,
    style: '"</style>"',
    worker: "const first = 1;\nconst second = 2;",
    compiledOnce: true,
    runs: 1,
    unknown: "This page was built without empty. Run make, then reload.",
  });
}

before(() => {
  write(PROJECT);
  for (const path of ["build.mjs", "scripts", "js/namespace.js", "js/assets.js", "js/service-worker", "LICENSE"]) {
    fs.cpSync(join(ROOT, path), join(root, path), { recursive: true });
  }
  fs.symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const { status, stderr } = node("build.mjs");
  assert.equal(status, 0, stderr);
});

test("the build adds its files to docs and touches nothing else there", () => {
  const built = [".nojekyll", "buttercup-worker.js", "buttercup.svg", "buttercup.webmanifest", "index.html"];
  assert.deepEqual(fs.readdirSync(join(root, "docs")).sort(), [...built, "manual.md"]);
  assert.equal(read("docs/manual.md"), "kept");
});

test("index.html works from disk, and loads an asset only when it is used", async (t) => {
  const { page, fetched } = await visit(t, pathToFileURL(join(root, "index.html")).href);
  const built = () => fetched().flatMap((url) => /build\/(\w+)\.js$/.exec(url)?.[1] ?? []);
  assert.deepEqual(built(), ["manifest"]);
  await assertWorks(page);
  assert.deepEqual(built(), ["manifest", "marks", "worker", "toolchain"]);
});

test("the single file works alone, from any folder and under a sub-path", async (t) => {
  const moved = join(temporaryFolder(), "renamed #1.html");
  fs.copyFileSync(join(root, "docs/index.html"), moved);
  for (const url of [pathToFileURL(moved).href, await servePage(read("docs/index.html"))]) {
    const { page, fetched } = await visit(t, url);
    await assertWorks(page);
    assert.deepEqual(fetched(), []);
  }
});

test("the toolchain is last, so a file cut short in it still has its core and says what is missing", async (t) => {
  const { page } = await visit(t, await servePage(read("docs/index.html").slice(0, -1000)));
  assert.ok(await page.evaluate(async () => (await App.Assets.module("core")) instanceof WebAssembly.Module));
  await assert.rejects(
    page.evaluate(() => App.Assets.module("toolchain")),
    /cut short: toolchain is missing/,
  );
});

test("the single file carries the licences of what it contains", async (t) => {
  const { page } = await visit(t, pathToFileURL(join(root, "docs/index.html")).href);
  const text = await page.evaluate(() => document.getElementById("licences").content.textContent);
  assert.match(text, /== ButterCup ==\s+MIT License/);
  assert.match(text, /== Go ==\s+Copyright .*The Go Authors/);
  assert.match(text, /== example.com\/borrowed v1.0.0 ==\s+Terms of <the> borrowed module/);
  assert.match(text, /== @lezer\/highlight [\d.]+ ==\s+MIT License/);
});

test("a second build packs only what changed", (t) => {
  t.after(() => write(PROJECT));
  assert.equal(node("scripts/pack.mjs").stdout, "");
  write({ "js/inner/worker/2.js": "const second = 22;" });
  assert.match(node("scripts/pack.mjs").stdout, /^build\/worker\.js: .*\n$/);
});

/** Grows and moves its stack, collects, recovers, and then crashes: all that reads the tables beside the lines. */
const CRASHES = `import "runtime"
func deep(n int, kept *[]int) int {
  if n == 0 { runtime.GC(); return len(*kept) }
  more := append(*kept, n)
  return deep(n-1, &more) + (*kept)[0]
}
func recovers() (why any) { defer func() { why = recover() }(); panic("first") }
func crash() { panic("last") }
func init() { println(deep(5000, &[]int{1}), recovers().(string)); crash() }`;

test("a core without its line numbers runs and names the function of a crash; BUTTERCUP_LINES keeps them", (t) => {
  t.after(() => write(PROJECT));
  write({
    "wasm/cmd/core/main.go": goProgram(CRASHES),
    "run.mjs": `import { gunzipSync } from "node:zlib";
      import { readBase64 } from "./scripts/pack.mjs";
      const asset = (name) => gunzipSync(Buffer.from(readBase64(".", name), "base64"));
      (0, eval)(String(asset("wasm_exec")));
      const go = new Go();
      go.run((await WebAssembly.instantiate(asset("core"), go.importObject)).instance);`,
  });
  for (const [BUTTERCUP_LINES, place] of [
    ["1", "mini/wasm/cmd/core/main.go:10"],
    ["", "?:0"],
  ]) {
    const env = { ...process.env, BUTTERCUP_LINES };
    assert.equal(spawnSync(process.execPath, ["scripts/pack.mjs"], { cwd: root, env }).status, 0);
    const { stdout } = node("run.mjs");
    assert.match(stdout, /^10001 first\npanic: last\n/);
    assert.ok(stdout.includes(`main.crash()\n\t${place} `), stdout);
  }
});

const REFUSED = {
  "a script that does not parse": [{ "js/early.js": "\nconst = 1;" }, /js\/early\.js:2: Unexpected token/],
  "a worker that does not parse": [{ "js/inner/worker/2.js": "}" }, /worker\/2\.js:1: Unexpected token/],
  "a style sheet that does not parse": [{ "css/look.css": "p { color red }" }, /css\/look\.css:1: Expected ":"/],
  "Go that does not compile": [{ "wasm/cmd/core/main.go": goProgram("var x = y") }, /undefined: y/],
  "a core over its limit": [
    {
      "wasm/cmd/core/noise": randomBytes(3_300_000),
      "wasm/cmd/core/main.go": goProgram(`import _ "embed"\n//go:embed noise\nvar s string\nfunc init() { print(s) }`),
    },
    /The core is 3\.\d+ MB gzipped, and the limit is 3\.40 MB/,
  ],
};

for (const [name, [files, message]] of Object.entries(REFUSED)) {
  test(`${name} fails the build, and the last page stays`, (t) => {
    t.after(() => write(PROJECT));
    const last = read("docs/index.html");
    write(files);
    const { status, stderr } = node("build.mjs");
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.ok(read("docs/index.html") === last);
  });
}

test("the server prints its address, serves only the page's files, and says when its port is taken", async (t) => {
  const server = spawn(process.execPath, ["scripts/serve.mjs", "0"], { cwd: root });
  t.after(() => server.kill());
  const [url, port] = /http:\/\/localhost:(\d+)/.exec((await once(server.stdout, "data"))[0]);
  const status = async (path) => (await fetch(url + path)).status;
  for (const path of ["/", "/?theme=dark", "/css/look.css", "/build/core.js"]) assert.equal(await status(path), 200);
  for (const path of ["/go.mod", "/docs/manual.md", "/js/", "/js/..%2fbuild.mjs", "/build/assets.json", "/js/no.js"]) {
    assert.equal(await status(path), 404, path);
  }
  const second = spawnSync(process.execPath, ["scripts/serve.mjs", port], { cwd: root, encoding: "utf8" });
  assert.match(second.stderr, new RegExp(`Port ${port} is in use`));
});
