// Agents that last, through the page. Their schedules are tested on a fake clock, in package scheduler.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { call, open, Tab } from "./lib/index.mjs";
import { eventually, heldTurn, say } from "./lib/workbench.mjs";

let tab, page, model;
before(async () => ({ page, model } = tab = await open({ from: "disk", provider: "anthropic" })));

async function shots(name) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await tab.screenshot(`${name}-${colorScheme}`);
  }
}

test("a fact remembered in one conversation is in the prompt after /clear and a reload", async () => {
  await page.click("#tab-files");
  await page.click("#workspace-new");
  await page.getByRole("dialog").getByRole("textbox").fill("home");
  await page.getByRole("dialog").getByLabel("Agent").selectOption("assistant");
  await tab.button("CREATE").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await eventually(() => page.textContent("#place"), "home");

  const remember = call("memory_update", { name: "user", old_string: "", new_string: "Takes tea without milk." });
  await say(tab, "Remember how I take my tea", [remember, "Noted."]);
  assert.doesNotMatch(model.last.system, /without milk/);
  await say(tab, "/clear");
  await tab.reload();
  await say(tab, "Tea, please", ["Here."]);
  assert.match(model.last.system, /without milk/);
  assert.equal(model.last.messages.length, 1);

  await page.click("#tab-prompt");
  await page.getByText("memory/user.md").last().click();
  await page.locator("#prompt-parts").getByText("Takes tea without milk.").waitFor();
  await shots("agents-prompt");
});

test("a skill's body is absent until it is loaded", async () => {
  await tab.write({
    ".claude/skills/brew/SKILL.md":
      "---\r\nname: brew\r\ndescription: Makes tea\r\nlicense: MIT\r\n---\r\nSteep $ARGUMENTS.",
    ".claude/skills/brew/times.csv": "green,2",
  });
  await say(tab, "Brew", ["Soon."]);
  assert.match(model.last.system, /Makes tea/);
  assert.doesNotMatch(JSON.stringify(model.last.body), /Steep/);
  const { text } = await tab.runTool("skill", { skill: "brew", args: "the green" });
  assert.match(text, /times\.csv[^]*Steep the green\./);

  await say(tab, "/brew the black", ["Steeping."]);
  assert.match(model.last.text, /Steep the black\./);
  assert.equal(await page.locator(".item.user").last().innerText(), "/brew the black");
});

test("a sub-agent's steps open in the transcript, and STOP ends it", async () => {
  const delegate = call("sub_agent", { name: "scout", task: "Find the brewing times.", mode: "explorer" });
  await say(tab, "Look it up", [
    delegate,
    call("grep", { pattern: "green" }),
    "Green takes 2 minutes.",
    "Two minutes.",
  ]);
  assert.equal(model.last.results[0].text, "Green takes 2 minutes.");
  await page.getByText("scout (explorer)").click();
  await page.locator(".steps").getByText("Green takes 2 minutes.").waitFor();
  await shots("agents-sub-agent");

  await tab.type("Again", [delegate, { text: "Looking", hang: true }]);
  await eventually(() => model.last.text, "Find the brewing times.");
  await page.click("#stop");
  assert.equal((await tab.done()).text, "Stopped.");
  assert.ok((await say(tab, "Go on", ["Fine."])).ok);
  assert.deepEqual(model.rejected, []);
});

test("an imported card waits for ARM, and a broken one is shown with its line", async () => {
  await tab.write({
    ".buttercup/tasks/greet.json": JSON.stringify({ description: "Say <b>hello</b> once." }),
    ".buttercup/tasks/broken.json": '{\n"interval": "often"\n}',
  });
  await page.click("#tab-tasks");
  await page.locator("#sessions").getByText("broken.json:2").waitFor();
  await page.locator("#sessions").getByText("Say <b>hello</b> once.").waitFor();
  await shots("agents-tasks");
  model.script(["Hello from the card."]);
  await tab.button("ARM greet").click();
  await page.locator("#sessions .tag", { hasText: "finished" }).waitFor();
  await page.locator("#transcript").getByText("Hello from the card.").waitFor();
});

test("RUN NOW runs a card that is not due, and LAST RUN leads to that run from another workspace", async () => {
  const card = { description: "Water the plants.", interval: 86_400, start_at: "2099-01-01T09:00:00Z" };
  await tab.write({ ".buttercup/tasks/water.json": JSON.stringify(card) });
  const state = () => page.locator(".task", { hasText: "Water the plants." }).locator(".tag").textContent();
  await eventually(state, "not armed");
  await tab.button("ARM water").click();
  await eventually(state, "pending");
  await tab.button("SLEEP home").click();
  await eventually(state, "asleep");
  await tab.button("WAKE home").click();

  await tab.send("/workspace switch main");
  const [turn, release] = heldTurn({ text: "Watered." });
  model.script([turn]);
  await tab.button("RUN NOW water").dblclick();
  await eventually(state, "working");
  release();
  await eventually(state, "pending");
  await tab.button("LAST RUN water").click();
  await eventually(() => page.textContent(".item.revealed"), /water|told the model/);
  assert.equal(await page.textContent("#place"), "home");
  await page.locator("#transcript").getByText("Watered.").waitFor();
});

test("a recurring card fires, survives a reload, and fires once with two tabs open", async () => {
  await say(tab, "/workspace new clock --agent assistant");
  await say(tab, "Tick", [call("task_create", { name: "tick", description: "Tick.", interval: 1 }), "Planned."]);
  model.script(() => "Tock.");
  const runs = () => model.requests.filter(({ text }) => text?.includes('Task "tick"'));
  const twoMore = (from = runs().length) => eventually(() => runs().length >= from + 2, true);
  await twoMore();
  await tab.reload();
  await twoMore();

  const second = new Tab(await tab.context.newPage(), model, tab.url);
  await second.page.goto(tab.url);
  await second.button("TAKE OVER").waitFor();
  const from = runs().length;
  await twoMore();
  await second.button("TAKE OVER").click();
  await page.getByText("Another tab has taken over.").waitFor();
  await twoMore();
  await second.send("/stop");

  // Two tabs that each ran the card would send the same conversation twice.
  const ticks = runs()
    .slice(from)
    .map(({ body }) => JSON.stringify(body).split("This task is due").length);
  assert.deepEqual(ticks, [...new Set(ticks)]);
  assert.deepEqual([...tab.errors, ...second.errors], []);
});

test("a card keeps to 09:00 on both sides of a change of the clocks", async () => {
  const berlin = await open({ from: "disk", context: { timezoneId: "Europe/Berlin" } });
  const year = new Date().getFullYear();
  const starts = [`${year + 2}-01-15`, `${year + 2}-07-15`, `${year - 1}-01-15`, `${year - 1}-07-15`];
  const next = [];
  for (const day of starts) {
    const card = { description: "Report.", interval: 86_400, start_at: `${day}T09:00` };
    await berlin.write({ [`.buttercup/tasks/${day}.json`]: JSON.stringify(card) });
    next.push((await berlin.send(`/tasks arm ${day}`)).text.match(/next run (\S+)\.$/)[1]);
  }
  assert.deepEqual(next.slice(0, 2), [`${starts[0]}T09:00:00+01:00`, `${starts[1]}T09:00:00+02:00`]);
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone: "Europe/Berlin", timeStyle: "short" });
  assert.deepEqual(
    next.map((time) => clock.format(new Date(time))),
    Array(4).fill("09:00"),
  );
});
