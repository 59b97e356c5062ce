// The shell's vitest, jest and tsc, with the published packages that they are made of.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { after, before, test } from "node:test";
import { fetchPackage } from "./cdn/published.mjs";
import { startCdn } from "./cdn/server.mjs";
import { open } from "./lib/index.mjs";
import { sample } from "./lib/sandbox.mjs";

let tab, cdn;
before(async () => {
  cdn = await startCdn({ published: true });
  tab = await open({ provider: "openai", settings: { ...cdn.settings, network: "on" } });
  await tab.write(sample("runners"));
});
after(() => Promise.all([tab.close(), cdn.close()]));

async function expectOutput(folder, command, ...patterns) {
  const script = `cd ${folder}; ${command}; echo "status $?"`;
  const { text } = await tab.runTool("shell", { command: script, timeout_ms: 120_000 });
  for (const pattern of patterns) assert.match(text, pattern);
}

test("vitest counts as the real one does, and places a failure", () =>
  expectOutput(
    "runners/vitest",
    "npm test",
    /Tests {2}5 failed \| 6 passed \| 2 skipped \| 1 todo \(14\)/,
    /❯ mixed\.test\.ts:30:/,
    /status 1/,
  ));

test("vitest fails on a changed snapshot, and on finding no test", async () => {
  const run = "vitest run mixed -t snapshots";
  await expectOutput(
    "runners/vitest",
    `${run}; sed -i 's/1,/2,/' __snapshots__/*; ${run}`,
    /1 passed[^]*mismatched[^]*status 1/,
  );
  await expectOutput("runners/vitest", "vitest run absent", /No test files found[^]*status 1/);
  await expectOutput("runners/vitest", "vitest --shard=1/2", /--shard=1\/2 is not available[^]*status 1/);
});

test("jest counts passes and failures, and places a failure", () =>
  expectOutput(
    "runners/jest",
    "npm test",
    /Tests: +3 failed, 1 skipped, 6 passed, 10 total/,
    /at mixed\.test\.js:25:/,
    /status 1/,
  ));

test("Testing Library clicks a React component", () =>
  expectOutput("runners/dom", "npx vitest run", /Tests {2}1 passed \(1\)/, /status 0/));

for (const [name, command] of Object.entries({ vanilla: "tsc", react: "tsc -b", vue: "vue-tsc -b" })) {
  test(`${command} passes create-vite's ${name}-ts template, and finds a planted fault`, async () => {
    const root = join((await fetchPackage("create-vite", "9.4.1")).folder, `template-${name}-ts`);
    const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = entries.map((entry) => join(entry.parentPath, entry.name));
    await tab.write(Object.fromEntries(paths.map((path) => [join(name, relative(root, path)), readFileSync(path)])));
    await expectOutput(name, command, /^(tsc: using .*\n)?status 0/);
    await tab.write({ [`${name}/src/bad.ts`]: 'export const n: number = "x";\n' });
    const status = name === "vue" ? /status 2/ : /status 1/; // the real ones': only Vue's template has TypeScript 6
    await expectOutput(name, command, /^src\/bad\.ts\(1,14\): error TS2322: Type 'string' is not /m, status);
  });
}
