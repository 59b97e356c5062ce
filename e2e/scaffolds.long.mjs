// Every scaffold, written by the tool and then used: in the preview, exported as a page, and as a ZIP under Vite. And set_mode.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { startCdn } from "./cdn/server.mjs";
import { call, open, ROOT, temporaryFolder, ways } from "./lib/index.mjs";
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

/** Outside, the model's address leads nowhere. The page must say what to do, and work once a server answers. */
async function chatOutside(page, served) {
  const send = () => page.getByRole("button").press("Enter");
  await page.route("https://model.buttercup.invalid/**", (route) => route.abort());
  await send();
  await page.getByText(served ? /Outside ButterCup, set/ : /only inside ButterCup/).waitFor();
  if (!served) return;
  const json = { choices: [{ finish_reason: "stop", message: { role: "assistant", content: "It is 42." } }] };
  await page.route("https://model.buttercup.invalid/**", (route) => route.fulfill({ json }));
  await page.getByRole("textbox").fill("Again");
  await send();
  await page.getByText("It is 42.").waitFor();
}

/** What a person does with each scaffold in a browser of their own. */
const OUTSIDE = {
  vanilla: chatOutside,
  "esm-sdk": chatOutside,
  async "blocks-ai"(page) {
    await page.getByRole("button").click();
    await page.getByText("Words: 5").waitFor();
  },
  async react(page) {
    await page.getByRole("textbox").fill("Water the beans");
    await page.keyboard.press("Enter");
    await page.getByText("1 left").waitFor();
  },
  async slides(page) {
    await page.click("#next");
    await page.getByText("2 / 3").waitFor();
  },
  async game(page) {
    await page.locator("[role=status]:not(:empty)").waitFor();
    await page.keyboard.press("Space");
    await page.getByText("Score 0 · Lives 3").waitFor();
  },
  async chart(page) {
    await page.locator("tr:first-child", { hasText: "Cycling" }).waitFor();
    await page.getByRole("button").click();
    await page.locator("tr:first-child", { hasText: "Walking" }).waitFor();
  },
};

/** Resolves to the address that `npm install && npm run dev` prints. */
async function serve(t, cwd) {
  await promisify(execFile)("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline"], { cwd });
  const server = spawn("npm", ["run", "dev"], { cwd, detached: true, env: { ...process.env, NO_COLOR: "1" } });
  let said = "";
  const ended = once(server, "close");
  t.after(() => (server.exitCode === null && process.kill(-server.pid), ended));
  return new Promise((resolve, reject) => {
    server.stderr.on("data", (text) => (said += text));
    server.stdout.on("data", (text) => {
      const address = /http:\/\/localhost:\d+\//.exec((said += text));
      if (address) resolve(address[0]);
    });
    ended.then(() => reject(new Error(said)));
  });
}

describe("exported", () => {
  let tab, cdn;
  before(async () => {
    cdn = await startCdn();
    tab = await open({ from: "disk", provider: "anthropic", settings: cdn.settings, model: { window: 1_000_000 } });
  });
  after(() => Promise.all([tab.close(), cdn.close()]));

  async function save(name, command, filename) {
    const [download, { text }] = await Promise.all([tab.page.waitForEvent("download"), tab.send(command)]);
    assert.equal(/calls your model/.test(text), OUTSIDE[name] === chatOutside, text);
    assert.doesNotMatch(text, /not in it|need a server/);
    const folder = temporaryFolder();
    await download.saveAs(join(folder, filename));
    return folder;
  }

  async function use(t, name, address) {
    const page = await tab.context.newPage();
    t.after(() => page.close());
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(address);
    await OUTSIDE[name](page, address.startsWith("http"));
    assert.deepEqual(errors, []);
  }

  for (const name of readdirSync(join(ROOT, "wasm/internal/agent/resources/scaffolds"))) {
    describe(name, () => {
      before(async () => {
        await tab.send(`/workspace new ${name}`);
        await runTools(tab, ["scaffold", { framework: name, directory: "." }]);
      });

      test(`${name} runs as one page from disk`, async (t) => {
        const folder = await save(name, "/export html index.html", "app.html");
        await use(t, name, pathToFileURL(join(folder, "app.html")).href);
      });

      test(`${name} runs from its ZIP after npm install and npm run dev`, async (t) => {
        const folder = await save(name, "/export zip", "app.zip");
        await promisify(execFile)("unzip", ["-q", "app.zip"], { cwd: folder });
        await use(t, name, await serve(t, folder));
      });
    });
  }
});
