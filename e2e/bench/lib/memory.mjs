// The memory that a tab holds.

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

/** Resolves to the bytes of the core's linear memory, and to those with the heaps of its worker and the page. */
export async function memoryOf(page) {
  const names = await Promise.all(page.workers().map((worker) => worker.evaluate(() => self.name)));
  const { client: worker } = page.workers()[names.findLastIndex((name) => name !== "toolchain")];
  const session = await page.createCDPSession();
  const go = await goMemory(worker);
  const total = go + (await heap(worker)) + (await heap(session));
  await session.detach();
  return { go, total };
}
