// Many chats and workspaces at once: what is on screen is what an action hits.
import assert from "node:assert/strict";
import { afterEach, before, test } from "node:test";
import { call, open } from "./lib/index.mjs";
import { png } from "./lib/media.mjs";
import { eventually, fresh, heldTurn, hold, row, say, switchTo } from "./lib/workbench.mjs";

let tab, page, model;
before(async () => ({ page, model } = tab = await open()));
afterEach(() => assert.deepEqual([...tab.errors.splice(0), ...model.rejected.splice(0)], []));

const said = () => page.locator(".item.user").allTextContents();
const title = () => page.textContent("#chat-title");
const attention = async () => ((await page.isVisible("#attention")) ? page.getAttribute("#attention", "title") : "");
const filesOf = (workspace) => page.evaluate((workspace) => buttercup.files.list({ workspace }), workspace);
const begin = (line, where) => page.evaluate((args) => void buttercup.send(...args), [line, where]);

/** The switcher's rows, each as its name and its states. */
async function listed(list) {
  await page.click("#open-switcher");
  const rows = await page
    .locator(`#${list}-list .entry`)
    .evaluateAll((all) => all.map(({ children }) => [...children].map((part) => part.textContent).join(": ")));
  await page.keyboard.press("Escape");
  return rows;
}

test("chats are made, titled, switched, renamed and deleted from the list, and share the files", async () => {
  await say(tab, "About bees", [call("write", { path: "bees.txt", content: "b" }), "Buzz."]);
  await eventually(title, "About bees");
  await page.click("#open-switcher");
  await tab.button("NEW CHAT").dblclick();
  await eventually(said, []);
  assert.equal(await page.evaluate(() => document.activeElement.id), "prompt");
  await say(tab, "About wasps", ["Sting."]);
  assert.equal(model.last.messages.length, 1);
  await row(tab, "bees.txt").waitFor();
  assert.deepEqual(await listed("chat"), ["About wasps", "About bees"]);

  await page.keyboard.press("Control+k");
  await page.waitForSelector("#chat-list [aria-current]:focus");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await eventually(said, ["About bees"]);

  await page.click("#open-switcher");
  await tab.button("Rename chat About wasps").click();
  await page.keyboard.type("<i>a/b</i>\n");
  await page.waitForSelector("dialog[open]", { state: "detached" });
  await say(tab, "/resume <i>A/B</i>");
  await eventually(title, "<i>a/b</i>");
  await tab.reload();
  assert.deepEqual([await said(), await page.inputValue("#prompt")], [["About wasps"], ""]);

  await page.click("#open-switcher");
  await tab.button("Delete chat <i>a/b</i>").click();
  await page.locator(".question").getByRole("button", { name: "DELETE" }).click();
  await eventually(said, ["About bees"]);
  assert.deepEqual(await listed("chat"), ["About bees"]);
});

test("during a slow request in A, a new file, DELETE, a follow-up and an import all land in B", async () => {
  await fresh(tab, "B", { "same.txt": "of B" });
  await fresh(tab, "A", { "same.txt": "of A" });
  const release = await hold(tab, call("write", { path: "late.txt", content: "a" }), "In B.", "In A.");
  await page.selectOption("#workspace", { label: "B" });
  assert.equal(await page.textContent("#place"), "B");
  await eventually(attention, "A: running");

  await page.click("#file-new");
  await page.keyboard.type("new.txt\n");
  await page.waitForSelector(".cm-focused");
  await row(tab, "same.txt").click();
  await eventually(() => page.textContent(".cm-content"), "of B");
  await tab.button("Delete file").click();
  assert.deepEqual(await say(tab, "A follow-up"), { ok: true, text: "In B." });
  await page.setInputFiles("#import", { name: "in.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await row(tab, "in.txt").waitFor();
  assert.ok((await listed("workspace")).includes("A: running"));

  release();
  await eventually(attention, "");
  assert.deepEqual(
    [await filesOf("A"), await filesOf("B")],
    [
      ["late.txt", "same.txt"],
      ["in.txt", "new.txt"],
    ],
  );
  assert.deepEqual(await said(), ["A follow-up"]);
  const drawn = (await tab.events("item")).map(({ text }) => text);
  assert.ok(!drawn.includes("In A."), "a script hears only the transcript on screen");
  await switchTo(tab, "A");
  assert.deepEqual(await said(), ["Take your time"]);
});

test("a dialog and a file picker keep the workspace that they were opened in", async () => {
  await fresh(tab, "opened");
  await page.click("#file-new");
  await tab.send("/workspace switch B");
  await page.keyboard.type("asked.txt\n");
  await eventually(() => filesOf("opened"), ["asked.txt"]);

  await switchTo(tab, "opened");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#pick-files")]);
  await tab.send("/workspace switch B");
  await chooser.setFiles({ name: "picked.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await eventually(() => filesOf("opened"), ["asked.txt", "picked.txt"]);
  assert.deepEqual(await tab.list(), ["in.txt", "new.txt"]);
});

test("a question from off screen names its workspace, and a failure there is told until it is seen", async () => {
  await tab.configure({ autoApprove: false });
  model.script([call("write", { path: "asked.txt", content: "a" }), { status: 402, error: "No balance" }]);
  await begin("Write", { workspace: "A" });
  await eventually(() => page.textContent(".question.elsewhere .place .title"), "A");
  await eventually(attention, "A: waiting for you");
  await tab.button("ALLOW").click();
  await eventually(attention, "A: failed");
  assert.ok((await filesOf("A")).includes("asked.txt"));
  assert.ok((await listed("workspace")).includes("A: failed"));

  await page.click("#attention");
  await page.locator('.item.error[data-ending="failed"]').getByText("No balance").waitFor();
  await switchTo(tab, "B");
  assert.equal(await attention(), "");
  await tab.configure({ autoApprove: true });
});

test("a second chat of a busy workspace shows that it waits, and pictures stay with their chat", async () => {
  await fresh(tab, "turns");
  const release = await hold(tab, { text: "First." }, "Second.");
  await page.setInputFiles("#pictures", { name: "a.png", mimeType: "image/png", buffer: png(8, 8) });
  await page.waitForSelector("#attachments li");
  await tab.send("/new other");
  assert.ok(await page.isHidden("#attachments"));
  await tab.type("Me too");
  await eventually(() => page.textContent("#phase"), /^queued.*waiting for the chat “Take your time”/);
  assert.deepEqual(await listed("chat"), ["other: queued", "Take your time: running"]);
  release();
  await page.getByText("Second.").waitFor();
  assert.deepEqual(model.last.images, []);
  await switchTo(tab, "Take your time");
  await tab.button("Remove a.png").click();
});

test("UNDO sends the step that it showed, and so does nothing once there is a later one", async () => {
  await fresh(tab, "steps", { "first.txt": "1" });
  await page.waitForSelector("#undo:enabled");
  await page.evaluate(async () => {
    const shown = document.querySelector("#undo").onclick;
    await buttercup.files.write({ "second.txt": "2" });
    shown();
    await new Promise((resolve) => buttercup.on(({ type }) => type === "done" && resolve()));
  });
  assert.deepEqual(await tab.list(), ["first.txt", "second.txt"]);
});

test("a script names its place by id or name, and a stray second argument names none", async () => {
  const got = await page.evaluate(async () => {
    await buttercup.files.write({ "there.txt": "there" }, { workspace: "opened" });
    const [read, bytes] = [buttercup.files.read, buttercup.files.bytes];
    return [
      await read("there.txt", { workspace: "OPENED" }),
      (await bytes("there.txt", { workspace: "opened" })).length,
      await Promise.all(["first.txt", "second.txt"].map(read)),
      await read("first.txt", "opened").catch(({ name }) => name),
      await read("first.txt", { workspace: "nowhere" }).catch(({ message }) => /nowhere/.test(message)),
    ];
  });
  assert.deepEqual(got, ["there", 5, ["1", "2"], "TypeError", true]);

  const asked = model.nextRequest();
  model.script([{ text: "Slow", hang: true }]);
  const there = { workspace: "turns", chat: "other" };
  const sent = page.evaluate((there) => buttercup.send("Go on", there), there);
  await asked;
  await page.evaluate((there) => buttercup.stop(there), there);
  assert.deepEqual(await sent, { ok: false, text: "Stopped." });
  assert.deepEqual(await said(), []);
});

/**
 * Runs in the page. Switches by the select, the list and a command in turn. After each switch it writes a file with
 * no place given, and notes whatever is on screen that names another workspace.
 */
async function switchOften({ names, times }) {
  const [select, misplaced] = [document.querySelector("#workspace"), []];
  const written = Object.fromEntries(names.map((name) => [name, []]));
  const look = () => {
    const here = document.querySelector("#place").textContent;
    const others = new RegExp(names.filter((name) => name !== here).join("|"));
    for (const part of document.querySelectorAll("#items, #tree, #queue, .question:not(.elsewhere)")) {
      if (others.test(part.textContent)) misplaced.push(`in ${here}: ${part.textContent}`);
    }
    for (const question of document.querySelectorAll(".question")) {
      const place = question.querySelector(".place .title").textContent;
      if (!question.querySelector("h2").textContent.includes(place)) misplaced.push(question.textContent);
    }
  };
  const stop = buttercup.on(look);
  const writes = [];
  for (let i = 0; i < times; i++) {
    const name = names[(i + (i >> 2)) % names.length];
    if (i % 5 === 4) await buttercup.send(`/workspace switch ${name}`);
    else {
      select.selectedIndex = [...select.options].findIndex(({ text }) => text === name);
      select.dispatchEvent(new Event("change"));
    }
    look();
    if (i % 4 === 0) {
      written[name].push(`${name}-page-${i}.txt`);
      writes.push(buttercup.files.write({ [written[name].at(-1)]: name }));
    }
    document.querySelector(".question:last-child .primary")?.click();
    if (i % 3) await new Promise((resolve) => setTimeout(resolve, (i * 7) % 20));
  }
  await Promise.all(writes);
  stop();
  return { misplaced, written };
}

test("three workspaces run at once through 200 switches, and no file, message or question is misplaced", async () => {
  const [names, STEPS] = [["alpha", "bravo", "delta"], 8];
  for (const name of names) await fresh(tab, name);
  await tab.configure({ autoApprove: false });
  const [last, release] = heldTurn({ text: "Finished." });
  const steps = Object.fromEntries(names.map((name) => [name, 0]));
  model.script(({ messages }) => {
    const name = /Work in (\w+)/.exec(JSON.stringify(messages))[1];
    const path = `${name}-agent-${steps[name]}.txt`;
    return steps[name]++ < STEPS ? { text: `Now ${path}`, ...call("write", { path, content: name }) } : last;
  });
  const ends = page.evaluate(
    (names) => Promise.all(names.map((workspace) => buttercup.send(`Work in ${workspace}`, { workspace }))),
    names,
  );
  await eventually(() => page.locator(".question").count(), 3);
  const { misplaced, written } = await page.evaluate(switchOften, { names, times: 200 });
  await eventually(async () => {
    await page.evaluate(() => document.querySelector(".question .primary")?.click());
    return Object.values(steps).every((step) => step > STEPS);
  }, true);
  release();
  assert.deepEqual(await ends, Array(3).fill({ ok: true, text: "Finished." }));
  assert.deepEqual(misplaced, []);

  await tab.reload();
  for (const name of names) {
    const byAgent = Array.from({ length: STEPS }, (_, step) => `${name}-agent-${step}.txt`);
    await switchTo(tab, name);
    assert.deepEqual((await tab.list()).sort(), [...byAgent, ...written[name]].sort());
    assert.deepEqual(await said(), [`Work in ${name}`]);
    const replies = await page.locator(".item.assistant").allTextContents();
    assert.deepEqual(
      replies.map((text) => text.trim()),
      [...byAgent.map((path) => `Now ${path}`), "Finished."],
    );
  }
});

/** Runs in the page. The core does not get its module until `releaseCore` is called. */
function holdCore() {
  const released = new Promise((resolve) => (window.releaseCore = resolve));
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...args) {
    if (args[0] instanceof WebAssembly.Module) released.then(() => post.apply(this, args));
    else post.apply(this, args);
  };
}

test("the last chat is shown and takes a line before the core runs, but never after a later save", async () => {
  const own = await open({ model });
  const { page } = own;
  const said = () => page.locator(".item.user").allTextContents();
  const stored = () =>
    page.evaluate(async () => {
      const [core, chat] = await Promise.all(["core", "last chat"].map(App.DatabasePlace.cacheGet));
      const copy = chat && JSON.parse(new TextDecoder().decode(chat));
      return core?.size > 1e6 && copy?.generation === JSON.parse(App.LocalPlace.root()).root.generation;
    });
  const release = () => page.evaluate(() => (window.releaseCore(), buttercup.ready));
  await own.send("About bees", ["Buzz."]);
  await own.send("/new");
  await own.send("About wasps", [call("write", { path: "wasps.txt", content: "w" }), "They **sting**."]);
  await eventually(stored, true);
  await page.evaluate(async () => {
    const bytes = await (await App.DatabasePlace.cacheGet("core")).bytes();
    bytes.set(new TextEncoder().encode("DAMAGE"), bytes.length - 6);
    await App.DatabasePlace.cachePut({ core: new Blob([bytes]) });
  });

  await own.context.addInitScript(holdCore);
  await page.reload();
  await eventually(said, ["About wasps"]);
  assert.equal(await page.textContent(".item.assistant strong"), "sting");
  assert.equal(await page.textContent("#chat-title"), "About wasps");
  await own.type("And hornets?", ["They too."]);
  await page.keyboard.type("half a thought");
  await own.screenshot("last-chat");
  await release();
  assert.deepEqual(await own.done(), { ok: true, text: "They too." });
  assert.deepEqual(await said(), ["About wasps", "And hornets?"]);
  assert.equal(await page.inputValue("#prompt"), "half a thought");
  const ending = () => page.evaluate(async () => (await App.DatabasePlace.cacheGet("core")).slice(-6).text());
  await eventually(async () => (await ending()) === "DAMAGE", false);

  await eventually(stored, true);
  await page.evaluate(() => (App.DatabasePlace.cachePut = async () => {})); // as if the tab closed before the next copy
  await page.evaluate(() => App.Current.show({ workspace: "w1", chat: "w1c1" }));
  await page.reload();
  await page.evaluate(() => App.Early.lastChat.then(() => new Promise(requestAnimationFrame)));
  assert.deepEqual(await said(), []);
  await release();
  assert.deepEqual([await said(), own.errors], [["About bees"], []]);
  await own.context.close();
});
