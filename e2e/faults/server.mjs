// The model's server refuses in bursts, or stalls. The waits are real, so these are no part of `make test`;
// the Go tests of agent and wire hold the same on a fake clock, and cut a reply at every byte.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, open, PROVIDERS } from "../lib/index.mjs";
import { assertSound, pick, readAll } from "./job.mjs";

const STATUSES = [429, 500, 502, 503, 504, 529];
const WRITE = call("write", { path: "once.txt", content: "once", append: true });

function burst(label, length) {
  return Array.from({ length }, (_, n) => ({
    status: STATUSES[pick(`${label} ${n}`, STATUSES.length)],
    error: "Busy",
  }));
}

async function meetFaults(provider) {
  const tab = await open({ provider });
  assert.deepEqual(await tab.send("Work", [WRITE, ...burst(provider, 5), "Done."]), { ok: true, text: "Done." });
  const { ok, text } = await tab.send("Work", burst(`${provider} again`, 6));
  assert.ok(!ok && /Busy/.test(text), text);

  await tab.type("Work", [{ text: "Before the stall", ...WRITE, hang: true }]);
  await tab.page.locator("#phase", { hasText: /writing · [3-9] s/ }).waitFor();
  await tab.page.click("#stop");
  assert.deepEqual(await tab.done(), { ok: false, text: "Stopped." });
  await tab.model.last.closed;

  await tab.reload();
  assert.deepEqual(await readAll(tab), { "once.txt": "once" });
  await assertSound(tab);
  await tab.close();
}

export function server() {
  test("five refusals in a row are sat out, a sixth is reported, and STOP ends a stall", { concurrency: 5 }, (t) =>
    Promise.all(PROVIDERS.map((provider) => t.test(provider, () => meetFaults(provider)))),
  );
}
