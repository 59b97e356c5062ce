// The harness from end to end, through the controls that a person uses.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, call, open, ROOT, temporaryFolder } from "./lib/index.mjs";

const WRITE_EDIT_RUN = [
  { reasoning: "A file first.", ...call("write", { path: "sum.js", content: "const sum = (a, b) => a - b;\n" }) },
  { text: "That subtracts.", ...call("edit", { path: "sum.js", old_string: "a - b", new_string: "a + b" }) },
  call("run_js", { code: `return eval((await files.read("sum.js")) + "sum(1200, 34)");` }),
  ({ results }) => `The sum is **${/\d{4}/.exec(results[0].text)}**.`,
];

async function assertWorkIsShown({ page }) {
  assert.equal(await page.textContent("#transcript .assistant strong"), "1234");
  const cards = await page.locator('#transcript .card[data-state="done"] .name').allTextContents();
  assert.deepEqual(cards, ["write", "edit", "run_js"]);
  assert.match(await page.textContent("#transcript .user"), /Add two numbers/);
  await page.getByRole("treeitem", { name: /sum\.js/ }).waitFor();
}

for (const from of ["disk", "localhost", "single", "single-disk"]) {
  test(`${from}: a request writes, edits and runs, and all of it is there after a reload`, async (t) => {
    const tab = await open({ from, configure: false });
    t.after(() => tab.close());
    const { page, model } = tab;
    assert.match(await tab.saveKeys(model.settings()), /ready/);
    await tab.type("Add two numbers", WRITE_EDIT_RUN);
    assert.deepEqual(await tab.done(), { ok: true, text: "The sum is **1234**." });
    await assertWorkIsShown(tab);

    await tab.reload();
    await tab.lamp("ready");
    await assertWorkIsShown(tab);
    assert.equal(await tab.read("sum.js"), "const sum = (a, b) => a + b;\n");
    const earlier = model.last.messages;
    await tab.type("Thanks", ["You are welcome."]);
    assert.equal((await tab.done()).ok, true);
    assert.deepEqual(model.last.messages.slice(0, earlier.length), earlier);
    assert.equal(await page.inputValue("#model"), model.settings().model);

    assert.ok(tab.requests.includes(`${model.url}/anthropic/v1/messages`), "the core's requests are seen");
    assert.deepEqual(tab.strayRequests(), []);
    assert.deepEqual([...tab.errors, ...model.rejected], []);
  });
}

test("before it is built, the page says to run make", async (t) => {
  const folder = temporaryFolder();
  for (const path of ["index.html", "css", "js"]) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  const page = await (await browser()).newPage();
  t.after(() => page.close());
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  assert.match(await page.innerText("#banner:visible"), /run\W+make/i);
  assert.match(await page.evaluate(() => buttercup.ready.catch((error) => error.message)), /make/);
});

describe("in one tab", () => {
  let tab, page, model;
  before(async () => ({ page, model } = tab = await open()));
  after(() => assert.deepEqual([...tab.errors, ...model.rejected], []));

  const write = (path) => ({ name: "write", args: { path, content: `text of ${path}\n` } });
  const question = (text) => page.locator("#questions .question", { hasText: text });

  test("a reply is shown as it streams, with its reasoning folded and its cost in the status bar", async () => {
    let finish;
    const hang = new Promise((resolve) => (finish = resolve));
    const usage = { input: 40_000, cached: 30_000, output: 50 };
    await tab.type("Think", [{ reasoning: "Private musing.", text: ["# Head\n\n", "so `far`, and"], hang, usage }]);
    await page.locator("#transcript code", { hasText: "far" }).waitFor();
    await tab.lamp("busy");
    finish();
    await tab.done();
    await tab.lamp("ready");
    assert.equal(await page.getByText("Private musing.").isVisible(), false);
    await page.click("#transcript .reasoning summary");
    await page.getByText("Private musing.").waitFor();
    assert.match(await page.innerText(".statusbar"), /step 1\/40[^]*40K in · 50 out[^]*75% cached[^]*20% of 200K/);
  });

  test("an endless loop ends at its time-out, and the next run works", async () => {
    const looped = await tab.runTool("run_js", { code: "for (;;);", timeout_ms: 300 });
    assert.equal(looped.isError, true);
    assert.match(looped.text, /300/);
    assert.match((await tab.runTool("run_js", { code: "return [origin, 6 * 7].join()" })).text, /null,42/);
  });

  test("a request pauses at max steps, and CONTINUE goes on", async (t) => {
    await tab.configure({ maxSteps: 2 });
    t.after(() => tab.configure({ maxSteps: 40 }));
    await tab.type("Go far", [{ calls: [write("1.txt")] }, { calls: [write("2.txt")] }, "Arrived."]);
    assert.match((await tab.done()).text, /limit of 2 steps/);
    await tab.button("CONTINUE").click();
    assert.deepEqual(await tab.done(), { ok: true, text: "Arrived." });
    assert.match(model.last.results[0].text, /2\.txt/);
  });

  test("with auto-approve off, ALLOW lets one call through and DENY reaches the model", async () => {
    await page.getByRole("tab", { name: "KEYS" }).click();
    await page.uncheck('[name="autoApprove"]');
    const calls = [
      { name: "list" },
      write("yes.txt"),
      write("no.txt"),
      { name: "run_js", args: { code: "return 77" } },
    ];
    await tab.type("Ask me", [{ calls }, "Understood."]);
    await question("text of yes.txt").waitFor();
    assert.ok(!(await tab.list()).includes("yes.txt"));
    await tab.button("ALLOW").click();
    await question("text of no.txt").getByRole("button", { name: "DENY" }).click();
    await question("return 77").getByRole("button", { name: "DENY" }).click();
    await tab.done();
    const denied = model.last.results.map(({ text, isError }) => isError && /denied/.test(text));
    assert.deepEqual(denied, [false, false, true, true]);
    assert.deepEqual(await tab.list(), ["1.txt", "2.txt", "yes.txt"]);
  });

  test("ALLOW ALL lasts for one request", async (t) => {
    await tab.configure({ autoApprove: false });
    t.after(() => tab.configure({ autoApprove: true }));
    await tab.type("All", [{ calls: [write("a.txt")] }, { calls: [write("b.txt")] }, "Both."]);
    await tab.button("ALLOW ALL").click();
    assert.equal((await tab.done()).text, "Both.");
    assert.equal(await tab.read("b.txt"), "text of b.txt\n");
    await tab.type("Again", [call("delete", { path: "b.txt" }), "Kept."]);
    await tab.button("DENY").click();
    await tab.done();
    assert.equal(await tab.read("b.txt"), "text of b.txt\n");
  });

  test("window.buttercup moves bytes, reports events and refuses bad input", async () => {
    model.script(["Heard.", "Unheard."]);
    const seen = await page.evaluate(async () => {
      const { files } = buttercup;
      const failure = (promise) => promise.then(String, (error) => error.message);
      const replies = [];
      const stop = buttercup.on((event) => event.type === "done" && replies.push(event.text));
      await files.write({ "api/raw.bin": new Uint8Array([0, 255, 128]), "api/é.txt": "héllo" });
      const sent = await buttercup.send("One");
      stop();
      await buttercup.send("Two");
      return {
        good: [sent, replies, [...(await files.bytes("api/raw.bin"))], await files.read("api/é.txt")],
        missing: await failure(files.read("api/none.txt")),
        outside: await failure(files.write({ "api/half.txt": "", "../out.txt": "" })),
        listed: (await files.list()).filter((path) => path.startsWith("api/")),
        setting: await buttercup.configure({ maxSteps: "many" }),
      };
    });
    assert.deepEqual(seen.good, [{ ok: true, text: "Heard." }, ["Heard."], [0, 255, 128], "héllo"]);
    assert.match(seen.missing, /api\/none\.txt/);
    assert.match(seen.outside, /outside the workspace/);
    assert.deepEqual(seen.listed, ["api/raw.bin", "api/é.txt"]);
    assert.equal(seen.setting.ok, false);
    assert.match(seen.setting.text, /maxSteps/);
  });
});
