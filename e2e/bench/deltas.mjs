// A reply of 20,000 deltas, sent at once, until it is drawn.
import assert from "node:assert/strict";
import { compare, heading, ms, note, verdict } from "./lib/measure.mjs";
import { PEER } from "./lib/peer.mjs";
import { race } from "./lib/race.mjs";
import { says, startServer } from "./lib/server.mjs";

const DELTAS = 20_000;
const section = (n) => `## Part ${n}

The loop asks the model, runs the tools that it **calls**, appends each result and asks again. It ends when a reply \
holds no call, or when \`maxSteps\` is reached. Nothing in it knows of saving, approval or compaction.

- Each call gets exactly one result.
- History is repaired just before it is sent.

\`\`\`js
export function part${n}(items) {
  return items.filter((item) => item.size > ${n});
}
\`\`\`

`;
const words = Array.from({ length: DELTAS / 50 }, (_, n) => section(n).match(/\S+\s*/g)).flat();
const pieces = [...words.slice(0, DELTAS - 1), "\n\nTHE END"];
assert.equal(pieces.length, DELTAS);

const { ours, peer, bare } = await race(await startServer(), {
  replies: [says(pieces)],
  answer: pieces.join(""),
  async after(page) {
    assert.match(await page.$eval("#transcript .assistant", (item) => item.textContent), /Part 0[^]*THE END\s*$/);
  },
});
heading("A reply of 20,000 deltas of Markdown, saved and drawn");
compare(["ButterCup", ours.time], [PEER, peer.time], 1.2);
const longest = ours.worst.longest
  ? `${ms(ours.longest)} (${ms(ours.worst.longest)} in the worst run)`
  : "none in any run";
verdict(`main-thread tasks over 50 ms: ${longest}`, ours.longest === 0);
note(`bare fetch ${ms(bare.time)}; processor time: ButterCup ${ms(ours.processor)}, pi ${ms(peer.processor)}`);
