// Makes jobs on the projects in testdata/, which the practice and held-out sets share, or on a set's own.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { readFolder } from "../folder.mjs";

const exported = (text) => [...text.matchAll(/^export (?:function|const|class) (\w+)/gm)].map(([, name]) => name);

/** What every job asks without saying so: no file is lost, the tests and data stay, and modules keep their exports. */
async function checkRest(work, files, renamed) {
  for (const [path, before] of Object.entries(files)) {
    if (work.text(path) === before) continue;
    assert.ok(!/^(test|data)\//.test(path), `${path} was changed`);
    if (!/\.m?js$/.test(path) || exported(before).length === 0) continue;
    const names = await work.exports(path);
    for (const name of exported(before)) assert.ok(name === renamed || names.includes(name), `${path} lost ${name}`);
  }
}

/**
 * The jobs, each on its own copy of a project. A job may have `plant`, from a path to a function that changes the
 * file's text, and `renamed`, an export that may go. The project is in the testdata/ beside the module at `base`.
 */
export function onProject(project, jobs, base = import.meta.url) {
  const folder = readFolder(fileURLToPath(new URL(`testdata/${project}`, base)));
  return jobs.map(({ plant = {}, renamed, judge, ...job }) => {
    const files = Object.fromEntries([...folder].map(([path, bytes]) => [path, bytes.toString()]));
    for (const [path, change] of Object.entries(plant)) files[path] = change(files[path]);
    return {
      ...job,
      files,
      async judge(work) {
        await judge(work, files);
        await checkRest(work, files, renamed);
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
