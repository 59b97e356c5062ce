// Runs a real LangGraph agent through a flow, against the scripted model. It is no part of `make test`:
// it needs `make cli`, and `pip install -r e2e/frameworks/requirements.txt`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../../scripts/command.mjs";
import { call, startModel } from "../lib/model.mjs";

const model = await startModel();
const { baseUrl, model: name } = model.settings("vllm");
const env = { ...process.env, AGENT_BASE_URL: `${baseUrl}/v1`, AGENT_MODEL: name };

/** Runs the flow with a model that writes this list. @param {string} content */
async function runWriting(content) {
  model.script([
    call("read_file", { path: "list.txt" }),
    call("write_file", { path: "list.txt", content }),
    "Milk is on the list.",
  ]);
  const args = ["flow", "run", "--allow-command", join(import.meta.dirname, "shopping.yaml")];
  const { status, output } = await new Promise((resolve) =>
    execFile(join(ROOT, "bin/buttercup"), args, { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
  console.log(output);
  return { status, output };
}

try {
  assert.equal((await runWriting("bread\nmilk\n")).status, 0);
  const careless = await runWriting("milk\n");
  assert.equal(careless.status, 1);
  assert.match(careless.output, /FAIL expected that list.txt contains "bread"/);
  assert.deepEqual([model.requests.length, model.rejected], [6, []]);
} finally {
  model.close();
}
