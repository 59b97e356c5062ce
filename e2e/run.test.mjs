import assert from "node:assert/strict";
import { once } from "node:events";
import { before, test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { runTools } from "./lib/sandbox.mjs";

let tab;
before(async () => void (tab = await open({ from: "disk", provider: "openai" })));
const js = (code, more) => ["run_js", { code, ...more }];

test("run_js mends a line break that was meant as \\n, and quotes only the model's own code", async () => {
  const [split, missing] = await runTools(
    tab,
    js(`return "a\\nb".split('\n')`),
    js(`import x from "./none.js"; console.log(x);`),
  );
  assert.equal(split, `=> ["a", "b"]`);
  assert.match(missing, /import x from "\.\/none\.js"; console\.log\(x\);/);
});

test("run_js shows output and a value, reads the workspace, and names a fault's line", async () => {
  await tab.write({ "data/a.csv": "\uFEFFx,1\r\ny,2\r\n" });
  const [value, files, thrown, syntax, missing, node, late] = await runTools(
    tab,
    js(`console.log("n", 1n, new Map([[1, undefined]])); return { a: [NaN] }`),
    js(`return [await files.list(), (await files.read("data/a.csv"))[0], (await files.bytes("data/a.csv"))[0]]`),
    js(`const a = 1;\nnull.x;`),
    js(`const a = 1;\nconst b = ;\nreturn a;`),
    js(`await files.read("a.csv")`),
    js(`require("fs")`),
    js(`setTimeout(() => console.log("late"), 20)`),
  );
  assert.equal(value, `n 1n Map {1 => undefined}\n=> {"a": [NaN]}`);
  assert.equal(files, `=> [["data/a.csv"], "x", 239]`);
  assert.match(thrown, /TypeError.*\n +at line 2: null\.x;/);
  assert.match(syntax, /SyntaxError: Unexpected token ';'\n +at line 2: const b = ;/);
  assert.match(missing, /a\.csv: no such file \(there is data\/a\.csv\)/);
  assert.match(node, /This is not Node/);
  assert.equal(late, "late");
});

test("an endless loop ends at its time-out, and keeps what it printed", async () => {
  const [quiet, loud, next] = await runTools(
    tab,
    js(`console.log("before"); for (;;);`, { timeout_ms: 400 }),
    js(`for (let i = 0; ; i++) console.log(i);`, { timeout_ms: 300 }),
    js(`return 1 + 1`),
  );
  assert.match(quiet, /^before\nTimed out after 400 ms/);
  assert.match(loud, /Timed out after 300 ms/);
  assert.equal(next, "=> 2");
});

test("STOP ends a loop that has ten minutes left, and its frame", async () => {
  const working = tab.page.waitForEvent("worker");
  await tab.type("Spin", [call("run_js", { code: "for (;;);", timeout_ms: 600_000 })]);
  const ended = once(await working, "close");
  await tab.page.click("#stop");
  assert.equal((await tab.done()).ok, false);
  await ended;
  assert.equal(await tab.page.locator("iframe").count(), 0);
});

test("run_agent links a module, calls it, and maps a fault to its file", async () => {
  await tab.write({
    "bot/main.ts": `import { twice } from "./lib";\nexport async function main() {\n  return twice(await (await fetch("n.json")).json());\n}`,
    "bot/lib.ts": `export function twice(n: number) {\n  if (!n) throw new RangeError("no number");\n  return 2 * n;\n}`,
    "bot/n.json": "21",
    "bot/bad.js": `import { twice } from "./lib";\nexport default () => twice(0);`,
    "bot/broken.js": `\nimport "./nowhere.js";`,
  });
  const [good, bad, broken] = await runTools(
    tab,
    ...["bot/main.ts", "bot/bad.js", "bot/broken.js"].map((entry) => ["run_agent", { entry }]),
  );
  assert.equal(good, "=> 42");
  assert.match(bad, /RangeError: no number\n +at bot\/lib\.ts:2:\d+\n +at bot\/bad\.js:2:/);
  assert.match(broken, /bot\/broken\.js:2:\d+: .*nowhere\.js/);
});

test("sandboxed code reaches the model only once the user allows it, and is counted", async () => {
  const code = `
    const ask = (stream) => fetch("https://model.buttercup.invalid/v1/chat/completions", {
      method: "POST", body: JSON.stringify({ stream, messages: [{ role: "user", content: "ping" }] }) });
    const whole = await ask(false);
    if (!whole.ok) return whole.status;
    return [(await whole.json()).choices[0].message.content, (await (await ask(true)).text()).endsWith("[DONE]\\n\\n")];`;
  for (const [choice, want, calls] of [
    ["DENY", /not allowed[^]*=> 403/, 0],
    ["ALLOW", /=> \["pong", true\]\n\(model calls: 2\)/, 2],
  ]) {
    let [pings, result] = [0, ""];
    await tab.type("Ask", (request) => {
      if (request.text === "ping") return (pings++, "pong");
      result = request.results[0]?.text;
      return result ? "Done." : call("run_js", { code });
    });
    await tab.button(choice).waitFor();
    assert.equal(pings, 0);
    await tab.button(choice).click();
    await tab.done();
    assert.match(result, want);
    assert.equal(pings, calls);
  }
  assert.match(await tab.page.textContent("#preview-drawer summary"), /model calls 2 of 25/);
});
