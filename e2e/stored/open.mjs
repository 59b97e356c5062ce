// Opens the present build on what 90acd07 stored, and holds it to what that version read there.
import assert from "node:assert/strict";
import { address, browser, recordEvents, Tab } from "../lib/browser.mjs";
import { startModel } from "../lib/model.mjs";
import { terminal } from "../lib/terminal.mjs";
import { fixture, onOrigin, readFixture, restoreHome, routeModel, writeStores } from "./restore.mjs";

export const expected = readFixture("90acd07/expected.json");
export const stored = readFixture("90acd07/tab.json.gz");

/** A new page of a context, in which the fixtures' model is `model`. It has loaded nothing yet. */
export async function prepareTab(context, model, url) {
  context.setDefaultTimeout(60_000);
  await context.addInitScript(recordEvents);
  await routeModel(context, model);
  return new Tab(await context.newPage(), model, url);
}

/** A tab with these stores, in which ButterCup has not started yet. */
export async function tabWith(t, stores) {
  const [model, url] = await Promise.all([startModel(), address("localhost")]);
  const tab = await prepareTab(await (await browser()).newContext({ reducedMotion: "reduce" }), model, url);
  t.after(() => (model.close(), tab.close()));
  await onOrigin(tab.page, url, writeStores, stores);
  return tab;
}

export async function start(tab) {
  await tab.page.goto(tab.url);
  await tab.ready();
  return tab;
}

/** A terminal with the stored home. */
export async function storedHome(t, program) {
  const term = await terminal(t, "anthropic", program);
  restoreHome(term, fixture("90acd07/home.tar.gz"));
  return term;
}

/** Requires what readTab found to be what was held. A later version may have more templates of its own. */
export function assertHeld(found, held) {
  const templates = found.templates.filter((name) => held.templates.includes(name));
  assert.deepEqual({ ...found, templates }, held);
}
