// Looking back: the review of a request, editing a message, the search, and the notice for a user who is away.
import assert from "node:assert/strict";
import { afterEach, before, test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { eventually, fresh, hold, say } from "./lib/workbench.mjs";

let tab, page;
before(async () => ({ page } = tab = await open()));
afterEach(() => assert.deepEqual(tab.errors.splice(0), []));

const GAP = "/*\r\n2\r\n3\r\n4\r\n5\r\n6\r\n<b>7</b> */\r\n";
const source = (top, end) => `const top = ${top};\r\n${GAP}const end = ${end};\r\n`;
const edit = (old_string, new_string) => call("edit", { path: "a.js", old_string, new_string });
const said = () => page.locator(".item.user").allTextContents();
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

test("a review marks words, colours code, and reverts a hunk by the keyboard", async () => {
  await fresh(tab, "review", { "a.js": source(1, 1) });
  await say(tab, "Raise both", [edit("top = 1", "top = 2"), edit("end = 1", "end = 2"), "Done."]);
  await say(tab, "/review");
  await eventually(() => page.locator("#review .added mark .syntax-value").allTextContents(), ["2", "2"]);
  assert.equal(await page.locator("#review .syntax-comment").last().textContent(), "<b>7</b> */");

  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await page.waitForSelector('[aria-label="reverted hunk 2 of a.js"]:focus');
  assert.equal(await tab.read("a.js"), source(2, 1));
  await page.locator("#review").getByRole("button", { name: "UNDO" }).click();
  await tab.button("REVERT hunk 2 of a.js").waitFor();
  assert.equal(await tab.read("a.js"), source(2, 2));

  await tab.write({ "a.js": source(2, 3) });
  await tab.button("changed since hunk 2 of a.js").click();
  await eventually(() => page.textContent("#review > p"), /not reverted: those lines have changed since/);
  await tab.button("REVERT hunk 1 of a.js").dblclick();
  await eventually(() => tab.read("a.js"), source(1, 3));
  await press("Escape");
});

test("an edited message runs in a new chat, with the files taken back, and a search leads to the old reply", async () => {
  await fresh(tab, "edit", { "a.js": source(1, 1) });
  await say(tab, "First", ["One."]);
  await say(tab, "Second", [edit("top = 1", "top = 2"), "About wasps."]);
  tab.model.script(["About bees."]);
  await tab.button("Edit and run from here").last().click();
  await page.getByLabel("Message", { exact: true }).fill("Second, again");
  await press("Enter");
  await page.getByText("About bees.").waitFor();
  assert.deepEqual([await said(), await tab.read("a.js")], [["First", "Second, again"], source(1, 1)]);

  await press("Control+Shift+F");
  await page.keyboard.type("wasps\n");
  await eventually(async () => (await page.textContent(".revealed")).trim(), "About wasps.");
  assert.deepEqual([await said(), await page.inputValue("#prompt")], [["First", "Second"], ""]);

  await say(tab, "/search const end");
  await page.click(".item .hit");
  await eventually(() => page.textContent(".cm-focused .cm-activeLine"), "const end = 1;");
});

test("an edit that is refused, or cut off by a reload, comes back in the prompt", async () => {
  await fresh(tab, "kept");
  const release = await hold(tab, { text: "Slow." });
  for (const end of [() => press("Enter"), () => (release(), tab.done().then(() => tab.reload()))]) {
    await page.fill("#prompt", "");
    await tab.button("Edit and run from here").click();
    await page.getByLabel("Message", { exact: true }).fill("Much thought");
    await end();
    await eventually(() => page.inputValue("#prompt"), "/edit m0 Much thought");
  }
});

test("the title, and a notification if wanted, tell a user who is away", async () => {
  await fresh(tab, "away");
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.told = [];
    window.Notification = class {
      static requestPermission = async () => "granted";
      constructor(title, { body }) {
        window.told.push(`${title}: ${body}`);
      }
      close() {}
    };
  });
  await say(tab, "Quietly", ["Yes."]);
  await eventually(() => page.title(), "✓ Done · ButterCup");
  await say(tab, "At length", [{ text: "To begin with", stop: "length" }]);
  await eventually(() => page.title(), "! Paused · ButterCup");
  await page.click("#tab-keys");
  await page.check("#notify");
  await tab.type("/wipe");
  await eventually(() => page.title(), "? Waiting for you · ButterCup");
  assert.deepEqual(await page.evaluate(() => window.told), ["? Waiting for you · ButterCup: Quietly (away)"]);
  await page.evaluate(() => (delete document.hasFocus, dispatchEvent(new Event("focus"))));
  await page.locator(".question").getByRole("button", { name: "CANCEL" }).click();
  await eventually(() => page.title(), "ButterCup");
});
