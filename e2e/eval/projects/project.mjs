// Makes jobs on the projects in testdata/, which the practice and held-out sets share, or on a set's own.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { readFolder } from "../folder.mjs";

const exported = (text) => [...text.matchAll(/^export (?:function|const|class) (\w+)/gm)].map(([, name]) => name);
const lines = (text) => text.split("\n").map((line) => line.trim());

async function checkExports(work, path, before, renamed) {
  if (exported(before).length === 0) return;
  const names = await work.exports(path);
  for (const name of exported(before)) assert.ok(name === renamed || names.includes(name), `${path} lost ${name}`);
}

/** What every job asks without saying so: no file is lost, the tests and data stay, and modules keep their exports. */
async function checkRest(work, files, renamed) {
  for (const [path, before] of Object.entries(files)) {
    if (work.text(path) === before) continue;
    assert.ok(!/^(test|data)\//.test(path), `${path} was changed`);
    if (/\.m?js$/.test(path)) await checkExports(work, path, before, renamed);
  }
}

/** In place of checkRest: no file is lost, only those that match change, tests only grow, and exports stay. */
async function checkOnly(mayChange, work, files, renamed) {
  for (const [path, before] of Object.entries(files)) {
    const now = work.text(path);
    if (now.trimEnd() === before.trimEnd()) continue;
    assert.ok(mayChange.test(path), `${path} was changed`);
    if (path.startsWith("test/")) {
      const kept = lines(before).filter((line) => line.startsWith("assert") && !(renamed && line.includes(renamed)));
      for (const line of kept) assert.ok(lines(now).includes(line), `${path} lost a check`);
    } else await checkExports(work, path, before, renamed);
  }
}

/**
 * The jobs, each on its own copy of a project. A job may have `plant`, from a path to a function that changes the
 * file's text; `renamed`, an export that may go; `mayChange`, a pattern for the only present files that may change; and
 * `stillWorks`, a second judge, for what worked before. The project is in the testdata/ beside the module at `base`,
 * and `shared` holds the jobs' defaults.
 */
export function onProject(project, jobs, base = import.meta.url, shared = {}) {
  const folder = readFolder(fileURLToPath(new URL(`testdata/${project}`, base)));
  return jobs.map((own) => {
    const { plant = {}, renamed, mayChange, stillWorks, judge, ...job } = { ...shared, ...own };
    const files = Object.fromEntries([...folder].map(([path, bytes]) => [path, bytes.toString()]));
    for (const [path, change] of Object.entries(plant)) files[path] = change(files[path]);
    return {
      ...job,
      files,
      async judge(work) {
        await judge(work, files);
        await stillWorks?.(work);
        await (mayChange ? checkOnly(mayChange, work, files, renamed) : checkRest(work, files, renamed));
      },
    };
  });
}

/** Checks a function on cases, each of which is its arguments and then its result. */
export async function returns(work, path, name, ...cases) {
  for (const one of cases) assert.deepEqual(await work.call(path, name, ...one.slice(0, -1)), one.at(-1));
}

/** Checks a text, but for blanks at its end. */
export const sameText = (work, path, expected) => assert.equal(work.text(path).trimEnd(), expected.trimEnd());

/** Checks a file that holds only an answer. */
export const answer = (work, path, expected) => assert.equal(work.text(path).trim(), expected);
