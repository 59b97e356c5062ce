// 200 steps that each write a file.
import assert from "node:assert/strict";
import { core, timeLine } from "./lib/chromium.mjs";
import { compare, heading, ms, note, sum } from "./lib/measure.mjs";
import { PEER } from "./lib/peer.mjs";
import { race } from "./lib/race.mjs";
import { says, startServer, writes } from "./lib/server.mjs";

const STEPS = 200;
const model = await startServer();
const replies = [...Array.from({ length: STEPS }, (_, n) => writes(n)), says(["Done."])];

/** Early and late steps are compared in a second run: in the first, the early ones also pay for compiling. */
async function again(page) {
  assert.equal((await page.evaluate(() => buttercup.files.list())).length, STEPS);
  await timeLine(page, "/workspace new second");
  model.script(replies);
  await timeLine(page, "Go.");
  const trips = (await core(page).evaluate(() => self.trips)).slice(-replies.length);
  const work = trips.slice(1).map(({ left }, n) => left - trips[n].answered);
  return { first: sum(work.slice(0, 20)), last: sum(work.slice(-20)) };
}

const { ours, peer, bare } = await race(model, { replies, answer: "Done.", after: again });
heading("200 tool steps, each saved and drawn");
compare(["ButterCup", ours.time], [PEER, peer.time], 1.5);
compare(["from each answer to the next request: the last 20 steps", ours.last], ["the first 20", ours.first], 2);
note(`bare fetch ${ms(bare.time)}; processor time: ButterCup ${ms(ours.processor)}, pi ${ms(peer.processor)}`);
