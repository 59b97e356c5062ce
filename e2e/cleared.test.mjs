// IndexedDB is cleared and localStorage is not, as some browsers' settings and cleaners do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./lib/index.mjs";

const BINARY = "\0\u0001 not text";

async function clearDatabase({ page, context, url }) {
  const session = await context.newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "indexeddb" });
  await session.detach();
}

test("an open tab writes back what it has, and what no one has is named", async (t) => {
  const tab = await open();
  t.after(() => tab.close());
  const losses = () => tab.page.locator("#transcript .item", { hasText: "held the only copy" });
  await tab.write({ "a.txt": "text", "unread.bin": `${BINARY} 1`, "closed.bin": `${BINARY} 2` });
  await tab.reload();
  await tab.write({ "fresh.bin": `${BINARY} 3` });
  await tab.page.evaluate(() => buttercup.files.read("closed.bin").catch(() => {}));

  await clearDatabase(tab);
  const told = await losses().textContent();
  assert.match(told, /unread\.bin/);
  assert.doesNotMatch(told, /a\.txt|fresh\.bin|closed\.bin/);
  await tab.reload();
  assert.doesNotMatch((await tab.send("/storage check")).text, /a\.txt|fresh\.bin|closed\.bin/);
  assert.equal(await losses().count(), 0);

  await tab.page.goto("about:blank");
  await clearDatabase(tab);
  await tab.page.goto(tab.url);
  assert.match(await losses().textContent(), /closed\.bin[^]*fresh\.bin/);
  assert.equal(await tab.read("a.txt"), "text");
});
