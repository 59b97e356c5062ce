// Memory after 100 and after 1,000 steps of one conversation, with compaction.
import assert from "node:assert/strict";
import { core, openApp, timeLine, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave, megabytes, note, RUNS } from "./lib/measure.mjs";
import { calls, says, startServer } from "./lib/server.mjs";
import { sourceFiles } from "./lib/sources.mjs";

const model = await startServer();
const texts = [...sourceFiles()].map(([, text]) => text.slice(0, 2000));

/** Scripts and, for a page, the nodes of its document. */
async function heap(session) {
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
  return usedSize + embedderHeapUsedSize;
}

/** WebAssembly's memory never shrinks, so this is the most that Go has needed. */
async function goMemory(session) {
  const { result: prototype } = await session.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId: prototype.objectId });
  const functionDeclaration = "function () { return this[0].buffer.byteLength }";
  return (await session.send("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration })).result
    .value;
}

async function run(browser) {
  const page = await openApp(browser, { ...model.settings, maxSteps: 1000, compactAt: 32_000 });
  const [session, worker] = [await page.createCDPSession(), core(page).client];
  let [step, summaries] = [0, 0];
  async function until(last) {
    model.answer = (body) => {
      if (!body.includes('"tools":')) return says([`Summary ${++summaries}: files were written and read.`]);
      if (step === last) return says(["Done."]);
      const path = `src/file${(step >> 1) % 100}.go`;
      return ++step % 2 ? calls(step, "write", { path, content: texts[step] }) : calls(step, "read", { path });
    };
    assert.equal((await timeLine(page, "Go on.")).text, "Done.");
    const go = await goMemory(worker);
    return [go, go + (await heap(worker)) + (await heap(session))];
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
