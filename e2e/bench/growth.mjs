// Large jobs, each at one size and at ten times that. BUTTERCUP_JOBS runs those whose title matches it.
import assert from "node:assert/strict";
import { importFiles, timeLine } from "./lib/chromium.mjs";
import { growth } from "./lib/growth.mjs";
import { calls, says, startServer } from "./lib/server.mjs";

const model = await startServer();
let lastCall = 0;

/** Times a request of these calls, each [name, arguments]. `result` is that of the last. */
async function request(page, ...steps) {
  let result;
  const replies = steps.map(([name, args]) => calls(++lastCall, name, args));
  model.answer = (body) => replies.shift() ?? ((result = JSON.parse(body).messages.at(-1).content), says(["Done."]));
  return { ...(await timeLine(page, "Go.")), result };
}

const shell = (page, command) => request(page, ["shell", { command, timeout_ms: 600_000 }]);
const read = (page, path) => page.evaluate((path) => buttercup.files.read(path), path);

/** A reload leaves nothing of the preparation in memory. The toolchain is then loaded, as any earlier call leaves it. */
async function startAfresh(page) {
  await page.reload();
  await shell(page, "true");
}

/** Modules of 20 lines, all in one folder. */
async function project(page, size) {
  const text = (n) => Array.from({ length: 20 }, (_, line) => `export const old${line} = ${n};\n`).join("");
  await importFiles(
    page,
    Array.from({ length: size }, (_, n) => [`src/f${n}.js`, text(n)]),
  );
}

const overFiles = (command, check) => ({
  size: 1000,
  prepare: (page, size) => project(page, size).then(() => startAfresh(page)),
  work: (page) => shell(page, command),
  check,
});

const afterMove = (lines, line, folder) => ({
  size: 1000,
  async prepare(page, size) {
    await project(page, size);
    await request(page, ["move", { from: "src", to: "lib" }]);
    for (const line of lines) await timeLine(page, line);
    await page.reload();
    await page.evaluate(() => buttercup.ready);
  },
  work: (page) => timeLine(page, line),
  check: async (page) => assert.match(await read(page, `${folder}/f7.js`), /old0 = 7/),
});

const jq = (filter) => ({
  size: 2000,
  prepare: startAfresh,
  async work(page, size) {
    const done = await shell(page, `seq ${size} | jq -s '${filter} | length'`);
    assert.equal(done.result, String(size));
    return done;
  },
});

const JOBS = {
  "A request that makes files": {
    size: 1000,
    prepare: startAfresh,
    work: (page, size) => shell(page, `for i in $(seq ${size}); do echo "export const n = $i;" > f$i.js; done`),
    check: async (page, size) => assert.equal(await read(page, `f${size}.js`), `export const n = ${size};\n`),
  },
  "sed -i over files": overFiles("sed -i s/old/new/ src/*.js", async (page, size) =>
    assert.match(await read(page, `src/f${size - 1}.js`), /new19/),
  ),
  "cp -r, grep -r, mv and rm -r over files": overFiles(
    "cp -r src copy && grep -rl old copy | wc -l > count && mv copy moved && rm -r src",
    async (page, size) => assert.equal(Number(await read(page, "count")), size),
  ),
  "Undoing a move of files": afterMove([], "/undo", "src"),
  "Redoing a move of files": afterMove(["/undo"], "/redo", "lib"),
  "jq's reduce into an object, of numbers": jq("reduce .[] as $n ({}; .[$n | tostring] = $n)"),
  "jq's reduce into an array, of numbers": jq("reduce .[] as $n ([]; . + [$n])"),
  "/trace of edits": {
    size: 100,
    async prepare(page, size) {
      const content = Array.from({ length: size }, (_, n) => `Line ${n} is old.\n`).join("");
      const edit = (_, n) => [
        "edit",
        { path: "a.txt", old_string: `Line ${n} is old`, new_string: `Line ${n} is new` },
      ];
      await request(page, ["write", { path: "a.txt", content }], ...Array.from({ length: size }, edit));
      await startAfresh(page);
    },
    work: (page) => timeLine(page, "/trace"),
    check: async (page) => assert.match(await page.$eval("#timeline", (list) => list.textContent), /a\.txt/),
  },
};

for (const [title, job] of Object.entries(JOBS)) {
  if (!title.match(process.env.BUTTERCUP_JOBS ?? "")) continue;
  await growth(title, { ...job, settings: { ...model.settings, maxSteps: 2000 } });
}
