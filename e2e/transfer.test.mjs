// Imports that are odd or bad, and the exactness of what comes out again.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { before, test } from "node:test";
import { open, temporaryFolder } from "./lib/index.mjs";
import { png, zip } from "./lib/media.mjs";
import { eventually, fresh } from "./lib/workbench.mjs";

let tab, page;
before(async () => ({ page } = tab = await open()));

/** Picks a file, and resolves to the transcript's answer. */
async function pick(name, buffer) {
  const answers = async () => (await tab.events("item")).filter(({ kind }) => kind === "error" || kind === "command");
  const { length } = await answers();
  await page.setInputFiles("#import", { name, mimeType: "application/octet-stream", buffer });
  await eventually(async () => (await answers()).length > length, true);
  return (await answers()).at(-1).text;
}

test("import then export gives identical bytes, by an outside unzip", async () => {
  const files = {
    "all.bin": Buffer.from(Array.from({ length: 70_000 }, (_, i) => (i * i + (i >> 8)) % 256)),
    "dos/text.txt": Buffer.from("\ufeffone\r\ntwo\r"),
    "wide.txt": Buffer.from("\ufeffwide\r\n", "utf16le"),
    "latin.txt": Buffer.from("café", "latin1"),
    "a b/c.png": png(3, 2),
    empty: Buffer.alloc(0),
  };
  await fresh(tab, "exact");
  assert.match(
    await pick("in.zip", zip(...Object.entries(files), ["__MACOSX/._a", "x"])),
    /6 files[^]*Skipped __MACOSX/,
  );
  await tab.reload();
  const [download] = await Promise.all([page.waitForEvent("download"), tab.send("/export zip")]);
  const [packed, out] = [join(temporaryFolder(), "out.zip"), temporaryFolder()];
  writeFileSync(packed, readFileSync(await download.path()));
  execFileSync("unzip", ["-q", packed, "-d", out]);
  const paths = readdirSync(out, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  assert.deepEqual(Object.fromEntries(paths.map((path) => [relative(out, path), readFileSync(path)])), files);
});

test("a bad import gets a clear answer, and the workspace is as before", async () => {
  await fresh(tab, "guarded", { "Café.txt": "mine" });
  const good = ["good.txt", "x"];
  const manifest = (format) => [
    "buttercup-backup.json",
    JSON.stringify({ format, workspaces: [{ name: "w", files: 2, messages: 0 }] }),
  ];
  const large = Array.from({ length: 9 }, (_, i) => [`${i}.bin`, "x", 60 << 20]);
  const workspaces = await page.locator("#workspace option").count();
  for (const [buffer, answer] of [
    [zip(good, ["../up.txt", "x"]), /leads outside the workspace/],
    [zip(good, ["a\\..\\..\\up.txt", "x"]), /leads outside the workspace/],
    [zip(good, ["/etc/up.txt", "x"]), /leads outside the workspace/],
    [zip(good, ["huge.bin", "x", 65 << 20]), /huge\.bin.*64 MB/],
    [zip(...large), /512 MB/],
    [zip(good, ["liar.bin", "more than it claims", 2]), /liar\.bin.* damaged/],
    [zip(["a.txt", "x"], ["A.TXT", "y"]), /case/],
    [zip(good, ["café.txt", "x"]), /case/],
    [zip(["é.txt", "x"], ["e\u0301.txt", "y"]), /é\.txt|e\u0301\.txt/],
    [zip(manifest(1), ["1/conversation.jsonl", ""], ["1/files/a", "x"]), /backup is damaged.*1 of 2 files/],
    [zip(manifest(3)), /newer ButterCup/],
  ]) {
    assert.match(await pick("bad.zip", buffer), new RegExp(`^Nothing was imported.*(${answer.source})`));
    assert.deepEqual([await tab.list(), await tab.read("Café.txt")], [["Café.txt"], "mine"]);
  }
  assert.equal(await page.locator("#workspace option").count(), workspaces);
});

test("the JavaScript ButterCup's data is offered, imported and left in place", async () => {
  const old = {
    "buttercup.workspaces.v1": { active: "x", list: [{ id: "x", name: "earlier" }] },
    "buttercup.vfs.v1.x": { "src/a.js": "let a;" },
    "buttercup.session.v1.x": [
      {
        role: "user",
        parts: [
          { type: "text", text: "Read it" },
          { type: "image", data: png(2, 2).toString("base64") },
        ],
      },
      {
        role: "assistant",
        parts: [
          { type: "thinking", text: "Hm." },
          { type: "tool_use", id: "t1", name: "read", input: { path: "src/a.js" } },
        ],
      },
      { role: "user", parts: [{ type: "tool_result", id: "t1", name: "read", output: "let a;", error: false }] },
    ],
  };
  const stored = Object.entries(old).map(([key, value]) => [key, JSON.stringify(value)]);
  await page.evaluate((stored) => stored.forEach(([key, text]) => localStorage.setItem(key, text)), stored);
  await tab.reload();
  await tab.button("IMPORT THEM").click();
  await page.getByText("earlier: 1 file, 3 messages").waitFor();
  await tab.send("/workspace switch earlier");
  assert.equal(await tab.read("src/a.js"), "let a;");
  assert.equal(await page.locator("#transcript img").count(), 1);
  assert.ok((await tab.send("Go on", ["Going on."])).ok);
  assert.match(JSON.stringify(tab.model.last.body), /Read it.*let a;/);

  await tab.reload();
  assert.equal(await tab.button("IMPORT THEM").count(), 0);
  assert.deepEqual(await page.evaluate((stored) => stored.map(([key]) => [key, localStorage[key]]), stored), stored);
});
