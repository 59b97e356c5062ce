// Memory after 100 and after 1,000 steps of one conversation, with compaction.
import assert from "node:assert/strict";
import { openApp, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave, megabytes, note, RUNS } from "./lib/measure.mjs";
import { memoryOf } from "./lib/memory.mjs";
import { calls, says, startServer } from "./lib/server.mjs";
import { sourceFiles } from "./lib/sources.mjs";

const model = await startServer();
const texts = [...sourceFiles()].map(([, text]) => text.slice(0, 2000));

async function run(browser) {
  const page = await openApp(browser, { ...model.settings, maxSteps: 1000, compactAt: 32_000 });
  let [step, summaries] = [0, 0];
  async function until(last) {
    model.answer = (body) => {
      if (!body.includes('"tools":')) return says([`Summary ${++summaries}: files were written and read.`]);
      if (step === last) return says(["Done."]);
      const path = `src/file${(step >> 1) % 100}.go`;
      return ++step % 2 ? calls(step, "write", { path, content: texts[step] }) : calls(step, "read", { path });
    };
    assert.equal((await timeLine(page, "Go on.")).text, "Done.");
    const { go, total } = await memoryOf(page);
    return [go, total];
  }
  const [[earlyGo, early], [lateGo, late]] = [await until(100), await until(1000)];
  assert.ok(summaries > 10);
  await page.close();
  return { early, late, earlyGo, lateGo, summaries };
}

const { ours } = await withBrowser((browser) => interleave({ ours: () => run(browser) }, Math.min(RUNS, 3)));
heading(`Memory in a conversation that writes and reads 2 KB files, and is compacted ${ours.summaries} times`);
compare(["after 1,000 steps", ours.late], ["after 100", ours.early], 2, megabytes);
note(`of that, Go's memory: ${megabytes(ours.lateGo)} and ${megabytes(ours.earlyGo)}; the rest is scripts and nodes`);
