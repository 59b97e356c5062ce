// The controls under an impatient hand, an input method and a phone: each gesture acts once, and its outcome shows.
import assert from "node:assert/strict";
import { afterEach, before, test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { eventually, fresh, hold, row, say } from "./lib/workbench.mjs";

let tab, page, model;
before(async () => ({ page, model } = tab = await open({ context: { hasTouch: true } })));
afterEach(() => assert.deepEqual([...tab.errors.splice(0), ...model.rejected.splice(0)], []));

const question = () => page.textContent(".question h2");
const remove = (path) => call("delete", { path });

/** A double click whose second click comes when `changed` has seen something else take the target's place. */
async function slowDoubleClick(target, changed) {
  await target.click();
  await changed();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await tab.list(); // whatever that sent has been handled
}

test("a double click or a held Enter on ALLOW approves one call, and the next click the next", async () => {
  await fresh(tab, "allow", { a: "1", b: "1", c: "1", d: "1" });
  await tab.configure({ autoApprove: false });
  await tab.type("Delete", [remove("a"), remove("b"), remove("c"), remove("d"), "Done."]);
  await slowDoubleClick(tab.button("ALLOW"), () => eventually(question, /\bb\b/));
  assert.deepEqual(await tab.list(), ["b", "c", "d"]);

  await page.fill("#prompt", "a draft");
  await tab.button("ALLOW").focus();
  await page.keyboard.down("Enter");
  await eventually(question, /\bc\b/);
  await page.keyboard.down("Enter");
  await tab.button("ALLOW").focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.deepEqual([await tab.list(), await page.inputValue("#prompt")], [["c", "d"], "a draft"]);

  await tab.button("ALLOW").click();
  await eventually(question, /\bd\b/);
  await page.getByRole("textbox", { name: "Reason" }).fill("d is my only copy");
  await page.keyboard.press("Enter");
  await tab.done();
  assert.match(model.last.results[0].text, /d is my only copy/);
  assert.deepEqual(await tab.list(), ["d"]);
  await tab.configure({ autoApprove: true });
});

test("a double click on ✕ or UNDO, and a held Delete, act on one file", async () => {
  await fresh(tab, "delete", { a: "1", b: "1", c: "1" });
  await row(tab, "a").click();
  await slowDoubleClick(row(tab, "a").locator(".delete"), () => row(tab, "a").waitFor({ state: "detached" }));
  assert.deepEqual(await tab.list(), ["b", "c"]);

  await page.focus("#tree");
  await page.keyboard.down("Delete");
  await row(tab, "b").waitFor({ state: "detached" });
  await page.keyboard.down("Delete");
  await page.keyboard.up("Delete");
  assert.deepEqual(await tab.list(), ["c"]);

  await slowDoubleClick(page.locator("#undo"), () => row(tab, "b").waitFor());
  await tab.send("/queue");
  assert.deepEqual(await tab.list(), ["b", "c"]);
});

test("a double tap acts once where the browser does not count taps", async () => {
  const clicks = await page.evaluate(() => {
    let count = 0;
    const button = Object.assign(document.createElement("button"), { onclick: () => count++ });
    document.body.append(button);
    for (const clientX of [100, 104, 200]) {
      button.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
      button.dispatchEvent(new MouseEvent("click", { detail: 1, clientX, bubbles: true }));
    }
    button.remove();
    return count;
  });
  assert.equal(clicks, 2);
});

test("a double click on CONTINUE sends once", async () => {
  await fresh(tab, "continue");
  await say(tab, "Pay", [{ status: 402, error: "No balance" }, "Paid."]);
  const before = model.requests.length;
  await tab.button("CONTINUE").dblclick();
  await page.getByText("Paid.").waitFor();
  await tab.lamp("ready");
  assert.equal(model.requests.length, before + 1);
  assert.equal(await tab.button("CONTINUE").count(), 0);
});

test("the Enter that ends a composition in Safari sends nothing, in any field", async () => {
  const session = await tab.context.newCDPSession(page);
  const key = { key: "Enter", code: "Enter", windowsVirtualKeyCode: 229 };
  async function compose(field, text) {
    await page.fill(field, text);
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...key });
    await session.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
    await tab.list();
    assert.equal(await page.evaluate(() => document.activeElement.value), text, field);
  }
  await fresh(tab, "ime");
  await hold(tab, { text: "Slow" });
  await tab.type("queued");
  await compose("#queue textarea", "待つ");
  await compose("#prompt", "日本語");
  await page.click("#file-new");
  await compose("dialog[open] input", "名前");
  assert.deepEqual(await tab.list(), []);
  await page.keyboard.press("Escape");
  await page.click("#stop");
});

test("Esc stops from a panel, but not where it closes something or leaves the editor", async () => {
  await fresh(tab, "escape", { "a.txt": "a" });
  await hold(tab, { text: "Slow" });
  await row(tab, "a.txt").click();
  for (const opener of [".cm-content", "#file-new", "#open-switcher"]) {
    await page.click(opener);
    await page.keyboard.press("Escape");
  }
  await tab.list();
  assert.equal(await page.getAttribute("#lamp", "data-state"), "busy");
  await page.click("#tab-tools");
  await page.keyboard.press("Escape");
  assert.equal((await tab.done()).text, "Stopped.");
});

test("a long paste can be kept as a file, which the prompt then names", async () => {
  await fresh(tab, "paste", { "paste.txt": "taken" });
  const log = `${"x".repeat(999)} $&\n`.repeat(40);
  await tab.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.fill("#prompt", "Explain ");
  assert.ok(await page.isHidden("#long-paste"));
  await page.evaluate((text) => navigator.clipboard.writeText(text), log.replaceAll("\n", "\r\n"));
  await page.keyboard.press("Control+v");
  await page.keyboard.type("please");
  await tab.button("KEEP AS FILE").dblclick();
  await eventually(() => page.inputValue("#prompt"), "Explain (see the file paste-2.txt) please");
  assert.deepEqual([await tab.list(), await tab.read("paste-2.txt")], [["paste-2.txt", "paste.txt"], log]);
});

test("a new file takes the core's spelling of its path, and a folder's name is refused in its own case", async () => {
  await fresh(tab, "paths");
  await page.click("#file-new");
  await page.keyboard.type("lib/\n");
  await eventually(() => page.textContent("dialog .refusal"), /^lib\/ names a folder/);
  await page.fill("dialog[open] input", "./x.js");
  await page.keyboard.press("Enter");
  await page.waitForSelector(".cm-focused");
  await page.keyboard.type("1");
  await page.keyboard.press("Control+s");
  await eventually(() => tab.read("x.js"), "1");

  await tab.button("Rename file").click();
  await page.fill("dialog[open] input", "./my notes");
  await page.keyboard.press("Enter");
  await eventually(() => page.textContent("#file-path"), "my notes");
  await page.click("#file-new");
  await page.keyboard.type("my notes\n");
  await eventually(() => page.textContent("dialog .refusal"), /my notes/);
  await page.keyboard.press("Escape");
});

test("on a phone, a failed import or export shows over FILES, and leaves UNDO free", async (t) => {
  await fresh(tab, "phone");
  await page.setViewportSize({ width: 390, height: 700 });
  t.after(() => page.setViewportSize({ width: 1280, height: 800 }));
  await page.click("#export-zip");
  await page.locator("#toast.failed").waitFor();
  await page.setInputFiles("#import", { name: "bad.zip", mimeType: "application/zip", buffer: Buffer.from("PK no") });
  await page.locator("#toast.failed").getByText("bad.zip").waitFor();
  const [toast, undo] = await Promise.all(["#toast", "#undo"].map((id) => page.locator(id).boundingBox()));
  assert.ok(toast.y >= undo.y + undo.height);
  await tab.button("Dismiss").click();
});

test("“Do not remember this key” is ticked only for a key that is not stored", async () => {
  await tab.configure({ ...model.settings("openai"), rememberKey: true });
  await tab.configure({ ...model.settings("anthropic"), rememberKey: false });
  await page.click("#tab-keys");
  assert.ok(await page.isChecked("#forget-key"));
  await page.selectOption("#provider", "openai");
  const stored = await page.evaluate(() => localStorage.getItem("bc:keys"));
  assert.match(stored, /openai/);
  assert.ok(!(await page.isChecked("#forget-key")));
  await tab.configure({ ...model.settings("anthropic"), rememberKey: true });
});

test("why a connection fails is in view after a reload and at SAVE, and the status bar names no model", async (t) => {
  await page.setViewportSize({ width: 390, height: 600 });
  t.after(() => (model.down = false));
  async function assertDiagnosis() {
    await page.locator('#check[data-state="error"]').getByText(new URL(model.url).host).first().waitFor();
    const inView = (check) => {
      const { x, y } = check.getBoundingClientRect();
      return check.contains(document.elementFromPoint(x + 20, y + 20));
    };
    await eventually(() => page.locator("#check").evaluate(inView), true);
    assert.equal(await page.textContent("#status-model"), "");
  }
  assert.equal(await page.textContent("#status-model"), model.settings().model);
  model.down = true;
  await tab.reload();
  await assertDiagnosis();
  await page.locator("#panel-keys").evaluate((panel) => panel.scrollTo(0, 0));
  await page.press("#base-url", "Enter");
  await assertDiagnosis();
});
