// A run in a workspace that is linked to a folder on disk is cut short, while an editor saves in that folder.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { address, startModel, temporaryFolder } from "../lib/index.mjs";
import { linkFolder, profileThatAllowsWrites } from "../lib/linked.mjs";
import { eventually } from "../lib/workbench.mjs";
import { launch, prepareKill, runUntilMoment } from "./interruptions.mjs";
import { Job, noise, pick, readAll } from "./job.mjs";

/** Every file of a folder, as {path: text}, but for those that the browser writes before it renames them. */
function readFolder(dir) {
  const files = fs.readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).filter((p) => !p.endsWith(".crswap"));
  return Object.fromEntries(paths.map((path) => [relative(dir, path), fs.readFileSync(path, "utf8")]));
}

/** Saves files of its own, beside the agent's. */
class Editor {
  files = {};
  saves = 0;

  constructor(dir) {
    this.dir = dir;
  }

  save() {
    const path = `mine${pick(`mine ${++this.saves}`, 4)}.txt`;
    this.files[path] = noise(`save ${this.saves}`, 1 + pick(`length ${this.saves}`, 4000)).toString("hex");
    fs.writeFileSync(join(this.dir, path), this.files[path]);
  }

  async workDuring(work) {
    const timer = setInterval(() => this.save(), 150);
    await work().finally(() => clearInterval(timer));
  }
}

export function linked({ reloads, kills }) {
  test("a reload or a killed browser loses nothing on either side of a linked folder", async (t) => {
    const [profile, model, url] = [profileThatAllowsWrites(), await startModel(), await address("localhost")];
    t.after(() => model.close());
    const [dir, job] = [temporaryFolder(), new Job()];
    const editor = new Editor(dir);
    let tab = await launch(profile, model, url);
    await tab.configure({ ...model.settings("vllm"), maxSteps: 1000 });
    editor.save();
    await linkFolder(tab, dir);

    for (let round = 0; round < reloads + kills; round++) {
      const end = round < reloads ? () => tab.page.reload() : await prepareKill(tab);
      await editor.workDuring(() => runUntilMoment(job, tab, `linked ${round}`).then(end));
      job.assertWritten(readFolder(dir));
      if (round >= reloads) tab = await launch(profile, model, url);
      await tab.ready();
      await eventually(async () => assert.deepEqual(await readAll(tab), readFolder(dir)), undefined);
      await job.verify(tab, editor.files);
      assert.deepEqual(readFolder(dir), await readAll(tab));
    }
    await tab.close();
    const faults = `${reloads} reloads and ${kills} kills`;
    t.diagnostic(`${faults}; ${job.counts.confirmed} confirmed saves and ${editor.saves} of the editor's kept`);
  });
}
