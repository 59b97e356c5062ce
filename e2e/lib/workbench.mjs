// What the tests of the page's controls share.
import assert from "node:assert/strict";

/** Gives a shared tab an empty workspace, so that a test need not start a core of its own. */
export async function fresh(tab, name, files) {
  const { ok, text } = await tab.send(`/workspace new ${name}`);
  assert.ok(ok, text);
  await tab.page.fill("#prompt", "");
  await tab.page.click("#tab-files");
  if (files) await tab.write(files);
}

/** Waits until `read` gives the expected value, and fails with the last one that it gave. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    try {
      const value = await read();
      return expected instanceof RegExp ? assert.match(value, expected) : assert.deepEqual(value, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Types a line and waits for its end. Resolves to {ok, text}. */
export async function say(tab, line, turns) {
  await tab.type(line, turns);
  return tab.done();
}

/** Types a request that the model holds open, with `turn`, until the returned function is called. */
export async function hold(tab, turn, ...later) {
  const [held, release] = heldTurn(turn);
  const asked = tab.model.nextRequest();
  await tab.type("Take your time", [held, ...later]);
  await asked;
  await tab.lamp("busy");
  return release;
}

/** A row of the file tree. */
export const row = (tab, name) => tab.page.getByRole("treeitem", { name, exact: true });

/** Ends the core as a crash would, and waits until the next one has drawn the chat. */
export async function crash(tab) {
  const before = (await tab.events("draft")).length;
  await tab.page
    .workers()[0]
    .evaluate(() => void setTimeout(postMessage, 0, { kind: "exit", error: "a test ended it" }));
  await tab.page.getByRole("alert").getByRole("button", { name: "OK" }).click();
  await eventually(async () => (await tab.events("draft")).length > before, true);
}

/** Picks a chat or a workspace in the switcher, and waits until it is drawn. */
export async function switchTo(tab, name) {
  await tab.page.click("#open-switcher");
  await tab.page.locator("#switcher").getByTitle(name, { exact: true }).click();
  await tab.page.waitForSelector("#layout:not(.switching)");
}

/** A turn that the model holds open, and the function that lets it end. */
export function heldTurn(turn) {
  let release;
  const hang = new Promise((resolve) => (release = resolve));
  return [{ ...turn, hang }, release];
}
