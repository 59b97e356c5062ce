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
  let release;
  const hang = new Promise((resolve) => (release = resolve));
  const asked = tab.model.nextRequest();
  await tab.type("Take your time", [{ ...turn, hang }, ...later]);
  await asked;
  await tab.lamp("busy");
  return release;
}

/** A row of the file tree. */
export const row = (tab, name) => tab.page.getByRole("treeitem", { name, exact: true });
