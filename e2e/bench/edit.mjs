// One edit, saved, and one undo, among few files and among many.
import assert from "node:assert/strict";
import { importFiles, openApp, settle, withBrowser } from "./lib/chromium.mjs";
import { compare, heading, interleave, RUNS } from "./lib/measure.mjs";
import { calls, says, startServer } from "./lib/server.mjs";

const PATH = "src/file7.js";
const model = await startServer();

/** All in one folder, which is the hardest case for a tree of folders. */
async function among(browser, count) {
  const page = await openApp(browser, model.settings);
  const file = (_, n) => [`src/file${n}.js`, `export const value = ${n};\n`.repeat(40) + "// edit me\n"];
  await importFiles(page, Array.from({ length: count }, file));
  await page.click('[role="treeitem"]');
  await page.evaluate(() => buttercup.send("/clear"));
  return async (run) => {
    model.script([
      calls(run, "edit", { path: PATH, old_string: "edit me", new_string: `edit ${run}` }),
      says(["Done."]),
    ]);
    await page.bringToFront();
    await settle(browser);
    const { texts, ...times } = await page.evaluate(editAndUndo, PATH, run);
    assert.deepEqual(
      texts.map((text) => text.split("// ")[1]),
      [`edit ${run}`, "edit me\n", `edit ${run}\n`, "edit me\n"],
    );
    return times;
  };
}

async function editAndUndo(path, run) {
  const { version } = await App.Bridge.command("files.open", { path });
  const texts = [];
  async function timed(work) {
    const start = performance.now();
    await work();
    const time = performance.now() - start;
    texts.push(await buttercup.files.read(path));
    return time;
  }
  const undo = () => buttercup.send("/undo");
  const save = () => App.Bridge.command("files.save", { path, version, text: `// edit ${run}` });
  const editor = (await timed(save)) + (await timed(undo));
  const tool = (await timed(() => buttercup.send("Edit it."))) + (await timed(undo));
  return { editor, tool, texts };
}

const { few, many } = await withBrowser(async (browser) =>
  interleave({ few: await among(browser, 50), many: await among(browser, 5000) }, 3 * RUNS),
);
heading("One edit, saved, and one undo");
compare(["in the editor: among 5,000 files", many.editor], ["among 50", few.editor], 2);
compare(["by the model: among 5,000 files", many.tool], ["among 50", few.tool], 2);
