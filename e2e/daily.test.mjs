// The model picker, mentions and plans, by keyboard. What they mean is tested in Go, in app/chat and app/command.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, open } from "./lib/index.mjs";

const tab = await open({ provider: "vllm" });
const { page, model } = tab;
const { keyboard } = page;
const prompt = () => page.inputValue("#prompt");
await tab.write({
  "src/main view.js": "one();\ntwo();\nthree();\n",
  "src/menu.js": "menu();\n",
  "notes.txt": "a\nb\nc\n",
});

test("a mention is completed where the caret is, and the model is given the file", async () => {
  await page.fill("#prompt", "Explain  please");
  for (let i = 0; i < " please".length; i++) await keyboard.press("ArrowLeft");
  await keyboard.type("@sr");
  await keyboard.press("Tab");
  await page.getByRole("option", { name: "@src/menu.js" }).waitFor();
  await page.getByRole("option", { name: "@src/", exact: true }).waitFor({ state: "detached" });
  await keyboard.type("mvw");
  await keyboard.press("Tab");
  await page.locator("#completions").waitFor({ state: "hidden" });
  assert.equal(await prompt(), 'Explain @"src/main view.js" please');
  await tab.type(await prompt(), ["It calls three functions."]);
  await tab.done();
  assert.match(model.last.text, /2\ttwo\(\);/);
});

test("Ctrl+L mentions the selected lines, and quotes them while they are unsaved", async () => {
  await page.getByRole("treeitem", { name: /notes\.txt/ }).click();
  await page.locator(".cm-content").focus();
  for (const key of ["ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Control+l"]) await keyboard.press(key);
  await tab.button("Put into the prompt").dblclick();
  await keyboard.type("why?");
  assert.equal(await prompt(), "@notes.txt:2-3 why?");
  await page.fill("#prompt", "");
  await page.locator(".cm-content").focus();
  for (const key of ["Control+Home", "x", "Shift+Home", "Control+l"]) await keyboard.press(key);
  assert.equal(await prompt(), "notes.txt:1, not saved yet:\n```\nx\n```\n");
  await page.fill("#prompt", "");
});

test("a plan waits for GO AHEAD, and planning shows after a reload", async () => {
  const write = call("write", { path: "new.txt", content: "new" });
  await tab.send("/plan");
  await tab.reload();
  await page.getByText("PLANNING", { exact: true }).waitFor();
  await tab.type("Add new.txt", [write, "1. Write `new.txt`.", write, "Written."]);
  await tab.button("GO AHEAD").waitFor();
  assert.ok(!JSON.stringify(await tab.list()).includes("new.txt"));
  await page.getByRole("textbox", { name: "Reason" }).fill("In one line");
  await tab.button("GO AHEAD").press("Enter");
  assert.deepEqual(await tab.done(), { ok: true, text: "Written." });
  assert.match(JSON.stringify(model.last.messages), /In one line/);
  assert.equal(await tab.read("new.txt"), "new");
  await page.locator("#planning").waitFor({ state: "hidden" });
});

test("the picker changes the model and keeps the draft", async () => {
  await tab.configure(model.settings("anthropic"));
  await page.fill("#prompt", "half a thought");
  await page.press("#open-models", "Enter");
  await keyboard.press("Escape");
  assert.equal(await page.evaluate(() => document.activeElement.id), "open-models");
  await keyboard.press("Enter");
  await keyboard.type("vllm");
  await keyboard.press("Enter");
  await page.locator(".item.command").getByText("vLLM is ready").waitFor();
  await keyboard.type("!");
  assert.equal(await prompt(), "half a thought!");
  assert.equal((await tab.events("settings")).at(-1).values.provider, "vllm");
  assert.deepEqual(tab.errors, []);
});

test("on a phone the prompt has the whole width, the model's name is whole, and the status bar fits", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.fill("#prompt", "");
  assert.ok((await page.locator("#prompt").boundingBox()).width > 280);
  assert.ok(await page.$eval("#status-model", (name) => name.clientWidth > 0 && name.scrollWidth <= name.clientWidth));
  await page.$eval("#status-activity", (node) => (node.textContent = "reading the prompt: 1234 of 5678 tokens"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});
