// Every scaffold, written by the tool and then used; and set_mode.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startCdn } from "./cdn/server.mjs";
import { call, open, ways } from "./lib/index.mjs";
import { look, runTools } from "./lib/sandbox.mjs";

const go = (action, more) => ["navigate", { action, ...more }];

/** Writes a scaffold, previews it and makes further calls. Gives the text of the preview's result and of theirs. */
async function start(tab, name, ...calls) {
  const [, ...results] = await runTools(
    tab,
    ["scaffold", { framework: name, directory: name }],
    ["preview", { path: name }],
    ...calls,
  );
  assert.match(results[0], /^Opened .*\nNo errors\.\nText: /);
  assert.doesNotMatch(results.join("\n"), /New in the console|scrolls sideways/);
  return results;
}

/** Presses Send as the user would, with the model playing the scaffold's model. */
async function chat(tab, asks) {
  const frame = tab.page.frameLocator("#preview");
  tab.model.script([call("summarise_numbers", { numbers: [12, 30, 84] }), ({ results }) => `So: ${results[0].text}`]);
  await frame.getByRole("button").press("Enter");
  if (asks) await tab.button("ALLOW").click();
  assert.equal(await frame.locator(".reply, .error").textContent(), `So: {"sum":126,"mean":42}`);
  assert.deepEqual(tab.model.rejected, []);
}

const SCAFFOLDS = {
  async vanilla(tab) {
    const [, checked] = await start(tab, "vanilla", ["run_agent", { entry: "vanilla/check.js" }]);
    assert.match(checked, /4 cases passed/);
    await chat(tab, true);
  },
  async "esm-sdk"(tab) {
    await start(tab, "esm-sdk");
    await chat(tab, false);
  },
  async "blocks-ai"(tab) {
    const send = go("click", { selector: "button" });
    const [, here, , away] = await start(
      tab,
      "blocks-ai",
      send,
      go("type", { selector: "select", text: "On Blocks Network" }),
      send,
    );
    assert.match(here, /Counting \| Words: 5/);
    assert.match(away, /needs a hosted page/);
  },
  async react(tab) {
    const add = go("type", { selector: "input", text: "Water the beans\n" });
    const [, added, ticked] = await start(tab, "react", add, go("click", { selector: "[type=checkbox]" }));
    assert.match(added, /1 left \| Water the beans/);
    assert.match(ticked, /0 left/);
  },
  async slides(tab) {
    const [, next, last] = await start(
      tab,
      "slides",
      go("key", { key: "ArrowRight" }),
      go("click", { selector: "#next" }),
    );
    assert.match(next, /One number[^]*2 \/ 3/);
    assert.match(last, /End with[^]*3 \/ 3/);
  },
  async game(tab) {
    const [, checked, started] = await start(
      tab,
      "game",
      ["run_agent", { entry: "game/check.js" }],
      go("key", { key: "Space" }),
      go("key", { key: "ArrowLeft", hold_ms: 1000 }),
    );
    assert.match(checked, /3 cases passed/);
    assert.match(started, /New on the page: Score 0 · Lives 3$/);
    const [middle, left] = (await look(tab, "game", [512, 655], [120, 655])).colours;
    assert.equal(middle, "18224a");
    assert.notEqual(left, "18224a");
  },
  async chart(tab) {
    const [opened, , unsorted] = await start(
      tab,
      "chart",
      go("click", { selector: "button" }),
      go("text", { selector: "tbody" }),
    );
    assert.match(opened, /Cycling\s+42\s+Car\s+35\.5[^]*No figure for: Ferry/);
    assert.match(unsorted, /^Walking\s+18\.5\s+Cycling/);
  },
};

for (const from of ways("disk", "localhost")) {
  describe(`from ${from}`, () => {
    let tab, cdn;
    before(async () => {
      cdn = await startCdn();
      tab = await open({ from, provider: "anthropic", settings: cdn.settings, model: { window: 1_000_000 } });
    });
    after(() => Promise.all([tab.close(), cdn.close()]));

    for (const [name, check] of Object.entries(SCAFFOLDS)) {
      test(`${name} mounts with no error, and responds`, () => check(tab));
    }

    test("set_mode takes effect on the next step of the same request, and the page follows", async () => {
      const systems = [];
      const noting = (turn) => (request) => (systems.push(request.system), turn);
      await tab.send("Make a game", [noting(call("set_mode", { mode: "game-dev" })), noting("Done.")]);
      assert.deepEqual(
        systems.map((system) => /# Mode: (\S+)/.exec(system)[1]),
        ["general", "game-dev"],
      );
      const { system, tools, body } = tab.model.last;
      assert.equal(tools.length, 23);
      assert.ok(
        Buffer.byteLength(system + JSON.stringify(body.tools)) <= 16_000,
        "the prompt and the tools outgrew 16 KB",
      );
      assert.equal(await tab.page.inputValue("#mode"), "game-dev");
      assert.equal(await tab.page.textContent("#status-mode"), "game-dev");
      assert.deepEqual(tab.errors, []);
    });
  });
}
