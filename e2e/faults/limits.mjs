// Input past each limit is refused by name, changes nothing, and costs little time and memory.
import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { crc32, deflateRawSync } from "node:zlib";
import { call, open, temporaryFolder } from "../lib/index.mjs";
import { png } from "../lib/media.mjs";
import { assertSound } from "./job.mjs";

const MB = 2 ** 20;
/** The core's memory never shrinks, so this caps every case together. */
const MOST_MEMORY = 256 * MB;

/** A ZIP of `count` files of `size` zeros each, which may declare another size. */
function zipOfZeros(count, size, declared = size) {
  const number = (width) => (value) => Buffer.from(Uint32Array.of(value).buffer, 0, width);
  const [two, four] = [number(2), number(4)];
  const [data, sum] = [deflateRawSync, crc32].map((make) => make(Buffer.alloc(size)));
  const [entries, index] = [[], []];
  for (let n = 0, at = 0; n < count; at += entries[n++].length) {
    const name = Buffer.from(`${n}.txt`);
    const facts = [two(20), two(0), two(8), four(0), ...[sum, data.length, declared, name.length].map(four)];
    entries.push(Buffer.concat([four(0x04034b50), ...facts, name, data]));
    index.push(Buffer.concat([four(0x02014b50), two(20), ...facts, Buffer.alloc(10), four(at), name]));
  }
  const [body, list] = [Buffer.concat(entries), Buffer.concat(index)];
  const end = [four(0x06054b50), four(0), two(count), two(count), four(list.length), four(body.length), two(0)];
  return Buffer.concat([body, list, ...end]);
}

/** Runs in the core's worker, and keeps Go's side of it within reach. */
function exposeGo() {
  const resume = self.Go.prototype._resume;
  self.Go.prototype._resume = function () {
    return resume.call((self.go = this));
  };
}

export function limits({ mostSeconds }) {
  describe("past a limit", () => {
    let tab, page, model, worker;
    before(async () => {
      ({ page, model } = tab = await open({ provider: "vllm" }));
      await (worker = page.workers()[0]).evaluate(exposeGo);
    });
    after(() => tab.close());

    /** `files` are in the workspace beforehand, and must be all that is there afterwards. */
    function limit(name, attempt, files = { "kept.txt": "kept" }) {
      test(name, async (t) => {
        await tab.send(`/workspace new ${name}`);
        await tab.write(files);
        const start = performance.now();
        await attempt();
        const seconds = (performance.now() - start) / 1000;
        const memory = await worker.evaluate(() => self.go.mem.buffer.byteLength);
        t.diagnostic(`${seconds.toFixed(1)} s; the core's memory is ${Math.ceil(memory / MB)} MB`);
        assert.ok(seconds <= mostSeconds && memory <= MOST_MEMORY);
        assert.deepEqual(await tab.list(), Object.keys(files));
        await assertSound(tab);
      });
    }

    async function assertImportRefused(name, fill, why) {
      const path = join(temporaryFolder(), name);
      fill(path);
      await page.setInputFiles("#import", path);
      await page.getByText(why).first().waitFor();
    }
    const assertZipRefused = (bytes, why) => assertImportRefused("big.zip", (path) => writeFileSync(path, bytes), why);

    async function assertReplyRefused(raw, why) {
      const { ok, text } = await tab.send("Speak", () => ({ raw }));
      assert.equal(ok, false);
      assert.match(text, why);
    }

    function sendPictures(pictures) {
      model.script(["Seen."]);
      const all = pictures.map((bytes) => bytes.toString("base64"));
      return page.evaluate(
        (all) =>
          App.Bridge.command(
            "send",
            { line: "Look" },
            all.map((one) => Uint8Array.fromBase64(one)),
          ),
        all,
      );
    }

    limit("a file of over 64 MB", () => {
      const fill = (path) => (writeFileSync(path, ""), truncateSync(path, 64 * MB + 1));
      return assertImportRefused("big.bin", fill, /big\.bin.*64 MB/);
    });
    limit("a ZIP that unpacks to over 512 MB", () => assertZipRefused(zipOfZeros(65, 8 * MB), /512 MB/));
    limit("a ZIP that understates its size", () => assertZipRefused(zipOfZeros(65, 8 * MB, 10), /in it is damaged/));
    limit("a ZIP of 20,001 files", () => assertZipRefused(zipOfZeros(20_001, 1), /too many files.*20,?000/));
    limit("a stream event of over 16 MB", () =>
      assertReplyRefused(`data: {"x":"${"x".repeat(40 * MB)}"}\n\n`, /16 MB/),
    );
    limit("a stream event that nests too deep", () => assertReplyRefused(`data: ${"[".repeat(MB)}\n\n`, /200/));

    limit("arguments that nest too deep", async () => {
      const args = `{"path":"never.txt","content":"no","extra":${"[".repeat(201)}${"]".repeat(201)}}`;
      await tab.send("Write", [call("write", args), "Noted."]);
      assert.match(model.last.results[0].text, /^Error/);
    });

    // 9,000 is within what Go's parsers take, but past what the stack of a browser's worker does.
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    for (const depth of [201, 9000]) {
      const files = {
        "config.yaml": `extra: ${nested(depth)}`,
        "skills/deep/SKILL.md": `---\nname:\n${"- ".repeat(depth)}x\n---\nText`,
        "tasks/deep.json": `{"name": "deep", "description": "x", "comments": ${nested(depth)}}`,
        "tools/deep.json": `{"name": "deep", "input_schema": ${'{"not":'.repeat(depth)}{}${"}".repeat(depth)}}`,
      };
      for (const [path, text] of Object.entries(files)) {
        const attempt = async () => {
          await tab.send("Hello", ["Hello."]);
          assert.match(await page.textContent("body"), new RegExp(`${path}.*limit of 200`));
        };
        limit(`${path} that nests ${depth} deep`, attempt, { [`.buttercup/${path}`]: text });
      }
    }

    limit("a reply whose Markdown nests 50,000 deep", async () => {
      const raw = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\ndata: [DONE]\n\n`;
      for (const text of [`${">".repeat(50_000)} word`, `[${"*a ".repeat(50_000)}word${" a*".repeat(50_000)}](x)`]) {
        await tab.send("/clear");
        assert.equal((await tab.send("Speak", [{ raw: raw(text) }])).ok, true);
        assert.match(await page.textContent("#transcript .assistant"), /word/);
      }
    });

    limit(
      "a tool result of over 2,000 lines or 50 KB",
      async () => {
        for (const path of await tab.list()) {
          const { text } = await tab.runTool("read", { path });
          assert.ok(text.split("\n").length < 2005 && text.length < 51 * 1024);
          assert.match(text.slice(-300), /offset/);
        }
      },
      { "lines.txt": "x\n".repeat(100_000), "wide.txt": `${"x".repeat(200)}\n`.repeat(5000) },
    );

    limit(
      "a rules file of over 20,000 characters",
      async () => {
        await tab.send("Hello", ["Hello."]);
        assert.equal(model.last.system.match(/ñ/g).length, 20_000);
        assert.match(await page.innerText("#transcript"), /AGENTS\.md is cut to its first 20,000/);
      },
      { "AGENTS.md": "ñ".repeat(MB) },
    );

    limit("seven pictures", async () => {
      assert.match((await sendPictures(Array(7).fill(png(8, 8)))).text, /at most 6 pictures/);
    });

    limit("a picture that claims 50,000 pixels a side", async () => {
      const bytes = png(8, 8);
      for (const at of [16, 20]) bytes.writeUInt32BE(50_000, at);
      bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
      assert.match((await sendPictures([bytes])).text, /pixels.*nothing was sent/);
    });
  });
}
