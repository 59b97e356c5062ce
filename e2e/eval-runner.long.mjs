// `make eval` itself, with each agent, against a scripted model. Aider and pi are left out unless their variables are set.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { startMeter } from "./eval/meter.mjs";
import { PRACTICE } from "./eval/practice/index.mjs";
import { namedFiles } from "./eval/rivals.mjs";
import { closeAll, ROOT, temporaryFolder } from "./lib/browser.mjs";
import { call, startModel } from "./lib/model.mjs";

after(closeAll);

const job = PRACTICE.find(({ name }) => name === "remove from cart"); // one edit for each of its two requests
const usage = { input: 100, cached: 75, output: 10 };

/** The file that a solution of one edit leaves. */
function solved(solution) {
  const { path, old_string, new_string } = solution.at(-1).calls[0].args;
  return { path, content: job.files[path].replace(old_string, new_string) };
}
const FILES = [solved(job.solution), solved(job.followUpSolution)];
const TURNS = {
  buttercup: [...job.solution, { text: "Done." }, ...job.followUpSolution, { text: "Done." }],
  aider: FILES.map(({ path, content }) => ({ text: `${path}\n\`\`\`\n${content}\`\`\`\n` })),
  pi: FILES.flatMap((file) => [call("write", file), { text: "Done." }]),
};

async function serve(t) {
  const model = await startModel({ provider: "llamacpp", window: 8192 });
  t.after(() => model.close());
  const out = join(temporaryFolder(), "record.json");
  const common = ["--url", model.url, "--provider", "llamacpp", "--set", "practice", "--only", job.name, "--out", out];
  const run = (...args) =>
    promisify(execFile)(process.execPath, [join(ROOT, "e2e/eval/run.mjs"), ...common, "--quiet", ...args]);
  return { model, run, outcome: () => JSON.parse(readFileSync(out, "utf8")).outcomes[0] };
}

const missing = (agent) => {
  const variable = `BUTTERCUP_${agent.toUpperCase()}`;
  return agent !== "buttercup" && !process.env[variable] && `${variable} is not set`;
};

for (const [agent, turns] of Object.entries(TURNS)) {
  test(`${agent} does a job and its follow-up in one chat, and is counted`, { skip: missing(agent) }, async (t) => {
    const { model, run, outcome } = await serve(t);
    model.script(turns.map((turn) => ({ ...turn, usage })));
    const { stdout } = await run("--agent", agent);
    const steps = turns.length;
    const figures = `${steps} steps and \\d+ s. Tokens: ${100 * steps} in \\(75% cached\\), ${10 * steps} out`;
    assert.match(
      stdout,
      new RegExp(`^1 of 1 done\nPassed 1 of 1 jobs in ${figures}. Waited for the model for \\d+ s.\n$`),
    );
    assert.deepEqual(outcome().changed, Object.fromEntries(FILES.map(({ path, content }) => [path, content])));
    const chat = model.last.messages.map(({ text }) => text).join("\n");
    assert.ok(chat.includes(job.ask) && chat.includes(job.followUp));
    if (agent === "aider") {
      assert.equal(model.last.body.temperature, 0);
      assert.ok(chat.includes("export function shippingCost"), "the repository map is missing");
    }

    assert.match((await run("--agent", agent, "--resume")).stdout, /^Passed 1 of 1/);
    assert.equal(model.requests.length, steps);
    await assert.rejects(run("--agent", agent, "--resume", "--setting", "compactAt=5"), /cannot be resumed/);
  });
}

test("pi has as many steps for each request as ButterCup", { skip: missing("pi") }, async (t) => {
  const { model, run } = await serve(t);
  model.script(() => call("read", { path: "README.md" }));
  assert.match((await run("--agent", "pi", "--steps", "2")).stdout, /Passed 0 of 1 jobs in 4 steps/);
});

test("the meter reads llama.cpp's timings, and says when a reply has none", async (t) => {
  const { model } = await serve(t);
  const timings = { cache_n: 30, prompt_n: 12, prompt_ms: 400, predicted_n: 6, predicted_ms: 1000 };
  model.script([{ raw: `data: ${JSON.stringify({ choices: [], timings })}\n\ndata: [DONE]\n\n` }, "Hello."]);
  const meter = await startMeter(model.url);
  const body = JSON.stringify({ model: "scripted-1", stream: true, messages: [{ role: "user", content: "Hi" }] });
  const ask = async () => (await fetch(`${meter.url}/v1/chat/completions`, { method: "POST", body })).text();
  await ask();
  await ask();
  await fetch(`${meter.url}/v1/models`);
  const expected = { steps: 2, answered: 2, unmeasured: 1, input: 42, cached: 30, output: 6, serverMs: 1400 };
  const { waitMs, ...counts } = meter.take();
  assert.deepEqual(counts, expected);
  assert.ok(waitMs > 0);
});

test("Aider is handed the files that a request names", () => {
  const request = "Copy a.js and lib/b.js into out.txt. See item.price and /js/gone.js.";
  assert.deepEqual(namedFiles(request, ["src/a.js", "lib/b.js"]), ["src/a.js", "lib/b.js", "out.txt"]);
});
