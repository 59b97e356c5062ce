// Who has the keyboard: the prompt while the agent works in a page, and the page once the user runs it.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { open } from "./lib/index.mjs";
import { runTools } from "./lib/sandbox.mjs";
import { eventually } from "./lib/workbench.mjs";

const preview = (path) => ["preview", { path }];
const go = (action, more) => ["navigate", { action, ...more }];
const type = (selector, text, more) => go("type", { selector, text, ...more });
const click = (selector) => go("click", { selector });

const FILES = {
  "form.html": `<style>#tip { display: none } p:focus-within #tip { display: inline }</style>
    <input id=first autofocus> <input id=amount type=number> <input id=code maxlength=3>
    <form onsubmit="event.preventDefault(); note('sent')"><input id=word minlength=4></form>
    <p><input id=hinted> <b id=tip>a tip</b></p> <label id=agree>Agree <input id=box type=checkbox></label>
    <div id=rich contenteditable>old</div> <button id=ask onclick=dialog.showModal()>Ask</button>
    <dialog id=dialog><input id=answer></dialog> <pre id=notes></pre>
    <script>
      const note = (text) => notes.append(text + ";");
      for (const type of ["change", "focusin"]) addEventListener(type, (event) => note(type + " " + event.target.id));
    </script>`,
  "grab.html": `<input id=field autofocus><a href=form.html>On</a>
    <script>field.focus(); setInterval(() => (focus(), field.focus(), field.select()), 5)</script>`,
  "keys.html": `<input id=field><a href="keys.html?again">Again</a><script>field.focus()</script>`,
};

let tab, page;
before(async () => {
  ({ page } = tab = await open({ from: "disk" }));
  await tab.write(FILES);
});

const frame = () => page.frameLocator("#preview");
const focused = () => page.evaluate(() => document.activeElement.id);

/** Runs the tools while the user types, and checks that the prompt never lost the focus or a key. */
async function whileTyping(...calls) {
  await page.fill("#prompt", "");
  await page.evaluate(() => {
    window.blurs = 0;
    document.getElementById("prompt").onblur = () => window.blurs++;
  });
  let [typed, done] = ["", false];
  const results = runTools(tab, ...calls).finally(() => (done = true));
  for (; !done; typed += "x") await page.keyboard.press("x");
  assert.deepEqual([await page.inputValue("#prompt"), await page.evaluate(() => window.blurs)], [typed, 0]);
  return results;
}

test("a page that calls focus() does not take the keyboard from the prompt", async () => {
  await whileTyping(preview("grab.html"), go("wait", { ms: 200 }), click("a"));
});

test("navigate fills a form as a user would, while the user types in the prompt", async () => {
  const results = await whileTyping(
    preview("form.html"),
    go("type", { text: "ac" }),
    go("key", { key: "ArrowLeft" }),
    go("type", { text: "b" }),
    type("#amount", "-1.5x"),
    type("#code", "12345"),
    type("#word", "abc\n"),
    type("#word", "d\n"),
    click("#hinted"),
    click("#agree"),
    type("#rich", "new", { clear: true }),
    click("#ask"),
    go("type", { text: "yes" }),
    go("text", { selector: "#notes" }),
  );
  const held = results.flatMap((text) => /it now holds "(.*)"/.exec(text)?.[1] ?? []);
  assert.deepEqual(held, ["ac", "abc", "-1.5", "123", "abc", "abcd", "new", "yes"]);
  assert.match(results[8], /a tip/);
  assert.equal(
    results.at(-1).split("\n")[0],
    "focusin first;change first;focusin amount;change amount;focusin code;change code;focusin word;change word;change word;sent;" +
      "focusin hinted;focusin box;change box;focusin rich;focusin ask;focusin answer;",
  );
});

test("a page that gets round the simulated focus has the keyboard taken back", async () => {
  await tab.write({ "pop.html": `<p id=pop popover><input autofocus></p><script>pop.showPopover()</script>Text` });
  await page.focus("#prompt");
  await runTools(tab, preview("pop.html"));
  await eventually(focused, "prompt");
});

test("RUN, FULL SCREEN and a click give the preview the keyboard, and it keeps it across a link", async () => {
  const typeAndFind = async (key, value) => {
    await eventually(focused, "preview");
    await frame().locator("#field:focus").waitFor();
    await page.keyboard.press(key);
    await eventually(() => frame().locator("#field").inputValue(), value);
  };
  await runTools(tab, preview("keys.html"));
  await page.getByRole("button", { name: "FIT" }).click(); // Playwright cannot aim into a scaled frame.
  await page.click("#preview-run");
  await typeAndFind("a", "a");
  await page.getByRole("button", { name: "FULL SCREEN" }).click();
  await typeAndFind("b", "ab");
  await page.evaluate(() => document.exitFullscreen());
  await page.press("#prompt", "x");
  await frame().locator("#field").click();
  await typeAndFind("c", "abc");
  await frame().locator("a").click();
  await eventually(() => frame().locator("#field").inputValue(), "");
  await typeAndFind("d", "d");
});

test("a page starts with a size and can take the focus, though its frame is laid out late", async () => {
  await tab.write({
    "start.html": `<input id=field><p id=seen></p>
      <script>field.focus(); seen.append([innerWidth > 0, document.activeElement.id].join())</script>`,
  });
  const unlaid = await page.addStyleTag({ content: "#preview { display: none }" });
  await unlaid.evaluate((style) =>
    addEventListener("message", () => setTimeout(() => style.remove(), 200), { once: true }),
  );
  await runTools(tab, preview("start.html"));
  assert.equal(await frame().locator("#seen").textContent(), "true,field");
});
