// The page as a whole: its start, KEYS, themes, keyboard, phone width, news page and accessibility.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { address, call, open, ROOT } from "./lib/index.mjs";
import { png } from "./lib/media.mjs";
import { crash, eventually, fresh, hold, row, say } from "./lib/workbench.mjs";

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
const PANELS = ["files", "preview", "tools", "tasks", "prompt", "trace", "keys"];
const DESKTOP = { width: 1280, height: 800 };

/** Keeps the core from starting until the test calls `startCore`, by holding back the module that its worker is sent. */
function delayCore() {
  if (sessionStorage.started) return;
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message instanceof WebAssembly.Module && !window.startCore) window.startCore = () => post.call(this, message);
    else post.call(this, message, ...rest);
  };
}

let tab, page, model;
before(async () => {
  const context = { permissions: ["clipboard-read", "clipboard-write"], reducedMotion: "reduce" };
  ({ page, model } = tab = await open({ configure: false, context }));
});
afterEach(() => assert.deepEqual(tab.errors.splice(0), []));

const panel = () => page.textContent('[role="tab"][aria-selected="true"]');
const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

test("the page takes typing before the core is ready, and a line that cannot be sent comes back", async () => {
  await page.addInitScript(delayCore);
  await page.reload();
  await page.click("#prompt");
  await page.keyboard.type("Typed early\n");
  await page.waitForFunction(() => window.startCore);
  assert.deepEqual(await tab.events(), []);
  await page.evaluate(() => ((sessionStorage.started = true), window.startCore()));
  await eventually(() => page.textContent("#items"), /No model is ready/);
  await eventually(() => page.inputValue("#prompt"), "Typed early");
});

test("KEYS stays in front until SAVE passes, and offers a fix's command for copying", async () => {
  assert.equal(await panel(), "KEYS");
  model.origins = [];
  await tab.saveKeys(model.settings("ollama"));
  await page.click("#check .snippet button");
  const command = `OLLAMA_ORIGINS='${new URL(tab.url).origin}' ollama serve`;
  await eventually(() => page.evaluate(() => navigator.clipboard.readText()), command);
  assert.deepEqual([await panel(), await page.textContent("#lamp")], ["KEYS", "NOT READY"]);
  assert.ok(await page.isHidden("#api-key"));

  model.origins = undefined;
  await tab.saveKeys(model.settings("anthropic"));
  assert.deepEqual([await panel(), await page.textContent("#lamp"), await focused()], ["FILES", "READY", "prompt"]);
  await eventually(() => page.inputValue("#api-key"), "");
});

test("options save as they change, and a refused one goes back", async () => {
  const values = async () => (await tab.events("settings")).at(-1).values;
  await page.click("#tab-keys");
  await page.selectOption("#network", "off");
  await eventually(async () => (await values()).network, "off");
  await page.selectOption("#network", "");
  await eventually(() => page.textContent("#network option:checked"), "by provider: on");
  await page.fill("#cdn-url", "nonsense");
  await page.press("#cdn-url", "Tab");
  await eventually(() => page.textContent("#toast"), /^cdnUrl is an address/);
  assert.equal(await page.inputValue("#cdn-url"), (await values()).cdnUrl);
  await tab.button("Dismiss").click();
});

test("the theme is saved, and the address pins one for a load", async () => {
  const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  await page.selectOption("#theme", "dark");
  await eventually(async () => (await tab.events("settings")).at(-1).values.theme, "dark");
  await page.goto(`${tab.url}?theme=light`);
  await tab.ready();
  assert.equal(await scheme(), "light");
  await page.goto(tab.url);
  assert.equal(await scheme(), "dark");
  await tab.lamp("ready");
});

test("the keyboard reaches the panels, the prompt and the gate", async () => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Control+Shift+Digit3");
  assert.deepEqual([await panel(), await focused()], ["TOOLS", "tab-tools"]);
  await press("End", "ArrowRight");
  assert.equal(await panel(), "FILES");
  await press("Control+/");
  assert.ok(await page.isVisible("#shortcuts"));
  await press("Escape", "Control+.");
  assert.equal(await focused(), "prompt");

  await tab.configure({ autoApprove: false });
  await tab.type("Write", [call("write", { path: "a.txt", content: "a" }), "Done."]);
  await tab.button("DENY").waitFor();
  assert.equal(await focused(), "prompt", "a question does not take the focus");
  await press("Shift+Tab", "Shift+Tab", "Shift+Tab");
  assert.equal(await focused(), "ALLOW");
  await press("Enter");
  await tab.done();
  assert.deepEqual([await tab.read("a.txt"), await focused()], ["a", "prompt"]);
});

test("a very long reply is drawn whole, with its list numbered through", async () => {
  const words = Array.from({ length: 4000 }, (_, i) => `word${i}`).join(" ");
  const items = Array.from({ length: 100 }, (_, i) => `item ${i + 3}`);
  await say(tab, "Go on", [`${words}\n\n${items.map((text, i) => `${i + 3}. ${text}`).join("\n")}`]);
  const reply = page.locator(".item.assistant").last();
  await reply.getByText("item 102").waitFor();
  assert.deepEqual((await reply.locator("p").allTextContents()).join(" ").split(/\s+/), words.split(" "));
  const numbered = (all) => all.map((li) => `item ${li.parentNode.start + [...li.parentNode.children].indexOf(li)}`);
  assert.deepEqual(await reply.locator("li").evaluateAll(numbered), items);
  assert.deepEqual(await reply.locator("li").allTextContents(), items);
});

test("after a crash of the core, its question is gone and its queue is held", async () => {
  await tab.type("Write", [call("write", { path: "b.txt", content: "b" })]);
  await tab.button("DENY").waitFor();
  await tab.type("Waiting");
  await page.waitForSelector("#queue li");
  await crash(tab);
  await eventually(() => page.inputValue("#queue .held textarea"), "Waiting");
  assert.deepEqual([await page.locator(".question").count(), await page.inputValue("#prompt")], [0, ""]);
  await tab.button("Remove from the queue").click();
  await tab.lamp("ready");
});

test("a full page has no serious accessibility fault in either theme, and fits a phone", async () => {
  await tab.configure({ autoApprove: true, theme: "auto" });
  const code = '// Counts.\nexport const n = [1, "two", true].map(String);\n';
  await fresh(tab, "full", { "src/app.js": code });
  const plan = ["done", "active", "pending"].map((status) => ({ text: `A step that is ${status}`, status }));
  const edit = (from, to) => call("edit", { path: "src/app.js", old_string: from, new_string: to });
  await say(tab, "Change it", [
    { reasoning: "A plan first.", ...call("todo", { items: plan }) },
    edit("two", "three"),
    call("read", { path: "missing.txt" }),
    "## Done\n\nSee [this](https://example.com) and `n`.\n\n- [x] one\n\n```js\nn\n```\n\n| a |\n|---|\n| 1 |\n\n> quote",
  ]);
  await say(tab, "/nonsense");
  await page.locator("#items details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
  await row(tab, "app.js").click();
  await page.waitForSelector(".cm-content");
  await page.evaluate(readFileSync(AXE, "utf8"));
  await audit("the conversation", "#chat");

  await tab.configure({ autoApprove: false });
  (await hold(tab, edit("three", "four"), "Denied."))();
  await tab.button("DENY").waitFor();
  await tab.type("A waiting line");
  await page.setInputFiles("#pictures", { name: "a.png", mimeType: "image/png", buffer: png(8, 8) });
  await page.fill("#prompt", "/re");
  await page.waitForSelector("#completions li");
  await audit("the whole page", "html");
  for (const name of PANELS.slice(1)) {
    await page.click(`#tab-${name}`);
    await audit(name, `#panel-${name}`);
  }
  await page.click("#open-switcher");
  await audit("the switcher", "#switcher");
  await page.keyboard.press("Escape");
  await page.click("#show-shortcuts");
  await audit("the shortcuts", "#shortcuts");
  await page.keyboard.press("Escape");

  await page.setViewportSize({ width: 375, height: 667 });
  for (const id of [...PANELS.map((name) => `tab-${name}`), "show-chat"]) {
    await page.click(`#${id}`);
    assert.deepEqual(await page.evaluate(tooWide), [], id);
  }
  const reachable = (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === button;
  };
  assert.ok(await tab.button("ALLOW").evaluate(reachable), "the gate is in view without scrolling");
  await page.click("#stop");
  await page.setViewportSize(DESKTOP);
});

/** The parts of the page that would need scrolling sideways. */
function tooWide() {
  const parts = document.querySelectorAll(
    "html, .titlebar, #strip, #tabs, #transcript, .dock, .panel:not([inert]), .statusbar",
  );
  return [...parts].filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.className);
}

async function audit(what, selector) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const options = { iframes: false, resultTypes: ["violations"] };
    const { violations } = await page.evaluate((args) => window.axe.run(...args), [selector, options]);
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
    assert.deepEqual(serious, [], `${what}, ${colorScheme}`);
  }
}

test("UPDATES opens the news in development and beside the single file, and says so when it is not there", async () => {
  async function follow() {
    const [news] = await Promise.all([tab.context.waitForEvent("page"), page.click("#updates")]);
    assert.match(await news.textContent("article h2"), /lives in a browser tab/);
    await news.close();
  }
  await follow();
  await page.goto(await address("disk"));
  await follow();

  const single = await address("single-disk");
  await page.goto(single);
  await page.click("#updates");
  assert.match(await page.textContent("dialog[open]"), /without its news page/);
  await tab.button("CLOSE").click();
  cpSync(join(ROOT, "docs/updates"), fileURLToPath(new URL("updates", single)), { recursive: true });
  await follow();
});

test("a long block is drawn in parts that read as one, streamed and after a reload", async () => {
  const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
  const code = lines(900, (n) => `  const step${n} = "<${n}>";`);
  const table = `| n | file |\n|--:|---|\n${lines(500, (n) => `| ${n} | \`src/step${n}.js\` |`)}`;
  const tab = await open({ from: "disk", provider: "openai" });
  const { page } = tab;
  await tab.send("Go", [`${table}\n${lines(900, (n) => `1. item ${n}`)}\n\`\`\`js\n${code}\`\`\`\n\nThe end.`]);
  for (const reloaded of [false, true]) {
    if (reloaded) await tab.reload();
    await page.locator("#items .assistant").waitFor();
    await page.evaluate(() => (navigator.clipboard.writeText = async (text) => void (window.copied = text)));
    await page.locator("#items .copyable button").dispatchEvent("click");
    assert.equal(await page.evaluate(() => window.copied), code);
    assert.equal(await page.locator("#items tbody tr").count(), 500);
    assert.equal(
      await page
        .locator("#items ol")
        .last()
        .evaluate((list) => list.start + list.children.length),
      901,
    );
    for (const block of ["table", "ol", "pre"])
      assert.ok(await page.locator(`#items ${block}.continued`).count(), block);
  }
});
