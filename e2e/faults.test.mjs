// Bad input gets a clear message and loses nothing.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { call, open } from "./lib/index.mjs";

const FORMATS = ["anthropic", "google", "openai", "gateway", "ollama"];
const NEVER = { path: "never.txt", content: "no" };

describe("in one tab", () => {
  let tab, page, model;
  before(async () => {
    ({ page, model } = tab = await open());
    await tab.write({ "kept.txt": "kept" });
  });
  after(() => assert.deepEqual([...tab.errors, ...tab.strayRequests(), ...model.rejected], []));

  const assertNothingWritten = async () => assert.deepEqual(await tab.list(), ["kept.txt"]);
  const lastError = () => page.locator("#transcript .item.error").last().textContent();

  test("an unknown tool is an error that names the tools there are", async () => {
    const { text, isError } = await tab.runTool("teleport", {});
    assert.equal(isError, true);
    assert.match(text, /teleport[^]*run_js/);
    assert.equal(await page.locator("#transcript .card").last().getAttribute("data-state"), "failed");
  });

  test("a missing argument is named", async () => {
    assert.match((await tab.runTool("write", { path: "never.txt" })).text, /content/);
    await assertNothingWritten();
  });

  test("a path outside the workspace is refused", async () => {
    const attempts = [
      ["write", { ...NEVER, path: "../never.txt" }],
      ["read", { path: "a/../../kept.txt" }],
      ["move", { from: "kept.txt", to: "..\\kept.txt" }],
    ];
    for (const attempt of attempts) assert.match((await tab.runTool(...attempt)).text, /outside the workspace/);
    await assertNothingWritten();
  });

  test("HTML and a remote image in a reply are shown as text, and nothing is fetched", async () => {
    const html = `<img src="${model.url}/fetched.png" onerror="window.ran = 1"><script>window.ran = 1</script>`;
    const reply = `${html}\n\nSee ![a chart](${model.url}/fetched.png) and [this](javascript:window.ran=1).`;
    await tab.send(html, [{ reasoning: html, text: reply }]);
    const assertInert = async () => {
      const shown = await page.locator("#transcript .assistant").last().textContent();
      assert.ok(shown.includes(html) && shown.includes("a chart"), shown);
      assert.equal(await page.locator('#transcript :is(img, script, [href^="javascript"])').count(), 0);
      assert.equal(await page.evaluate(() => window.ran), undefined);
    };
    await assertInert();
    await tab.reload();
    await assertInert();
    assert.ok(!tab.requests.some((url) => url.includes("fetched.png")));
  });

  for (const provider of FORMATS) {
    test(`${provider}: broken or cut-off arguments are never run`, async () => {
      await tab.configure(model.settings(provider));
      const half = call("write", JSON.stringify(NEVER).slice(0, -3));
      for (const turn of [half, { ...call("write", NEVER), stop: "length" }]) {
        const asked = model.requests.length;
        assert.deepEqual(await tab.send("Write", [turn, "Noted."]), { ok: true, text: "Noted." });
        assert.equal(model.requests.length, asked + 2);
        await assertNothingWritten();
      }
      assert.match(model.last.results[0].text, /cut off/);
    });

    test(`${provider}: a stream that stops halfway is asked for again, and its call is not run`, async () => {
      const turns = [{ text: "Half a thou", ...call("write", NEVER), cut: true }, "Whole."];
      assert.deepEqual(await tab.send("Speak", turns), { ok: true, text: "Whole." });
      assert.deepEqual(model.last.messages, model.requests.at(-2).messages);
      assert.doesNotMatch(await page.textContent("#transcript"), /Half a thou/);
      await assertNothingWritten();
    });

    test(`${provider}: an error inside a 200 stream is shown, and the conversation goes on`, async () => {
      const streamError = `The ${provider} model is unwell`;
      if (provider === "ollama") {
        // Its errors carry no type, so each may be a transient one.
        assert.deepEqual(await tab.send("Speak", [{ text: "Half", streamError }, "Whole."]), {
          ok: true,
          text: "Whole.",
        });
        return page.getByText(streamError).waitFor();
      }
      const ended = await tab.send("Speak", () => ({ text: `Words of ${provider}`, streamError }));
      assert.equal(ended.ok, false);
      assert.match(await lastError(), new RegExp(streamError));
      await tab.lamp("error");
      await page.getByText(`Words of ${provider}`).waitFor();
      assert.deepEqual(await tab.send("Again", ["Better."]), { ok: true, text: "Better." });
      await tab.lamp("ready");
    });
  }

  test("a transient fault is retried after a countdown", async () => {
    await tab.configure(model.settings("gateway"));
    await tab.type("Try", [{ status: 429, error: "Slow down", headers: { "Retry-After": "2" } }, "At last."]);
    await page.locator("#phase", { hasText: /retrying in [12] s/ }).waitFor();
    assert.deepEqual(await tab.done(), { ok: true, text: "At last." });
    assert.match(await page.textContent("#transcript"), /Slow down/);
  });

  test("the countdown runs down from the wait that the server asked for, and STOP ends it", async () => {
    await tab.type("Try", [{ status: 503, error: "Overloaded", headers: { "Retry-After": "100" } }]);
    const countdown = page.locator("#phase", { hasText: /retrying in (100|[4-9]\d) s/ });
    await countdown.filter({ hasNotText: await countdown.textContent() }).waitFor();
    await page.click("#stop");
    assert.deepEqual(await tab.done(), { ok: false, text: "Stopped." });
    assert.equal(await page.textContent("#phase"), "idle");
  });

  test("a 500 whose body stalls is retried", async () => {
    assert.deepEqual(await tab.send("Speak", [{ status: 500, hang: true }, "Whole."]), { ok: true, text: "Whole." });
  });

  test("a connection that drops is retried", async () => {
    assert.deepEqual(await tab.send("Speak", [{ text: "Hal", cut: "reset" }, "Whole."]), { ok: true, text: "Whole." });
  });

  test("a fault that will not pass is reported at once, and CONTINUE tries again", async () => {
    await tab.type("Pay", [{ status: 402, error: "Your balance is empty" }, "Paid."]);
    assert.equal((await tab.done()).ok, false);
    assert.match(await lastError(), /Your balance is empty/);
    await tab.button("CONTINUE").last().click();
    assert.deepEqual(await tab.done(), { ok: true, text: "Paid." });
    assert.match(model.last.text, /Pay/);
  });
});

test("in a full store a write fails and says so, and what was saved stays", async (t) => {
  const tab = await open({ init: () => Object.defineProperty(window, "indexedDB", { value: undefined }) });
  t.after(() => tab.close());
  await tab.write({ "kept.txt": "kept" });
  await tab.page.evaluate(() => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        // It did not fit; a smaller one may.
      }
    }
  });
  const { text, isError } = await tab.runTool("write", {
    path: "big.txt",
    content: randomBytes(150_000).toString("hex"),
  });
  assert.equal(isError, true);
  assert.match(text, /storage is full/);
  assert.match(await tab.page.textContent("#transcript"), /storage is full/);
  assert.deepEqual(await tab.list(), ["kept.txt"]);
  await tab.reload();
  assert.equal(await tab.read("kept.txt"), "kept");
});
