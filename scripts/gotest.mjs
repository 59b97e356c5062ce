// Runs `go test` with the given arguments. It prints what failed, as go does, and also what was skipped.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { main } from "./command.mjs";
import { reportSkips } from "./skipped.mjs";

await main(import.meta.url, async () => {
  const go = spawn("go", ["test", "-json", ...process.argv.slice(2)], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(go, "close");
  /** @type {Map<string, string>} the output of each test that has not ended */
  const running = new Map();
  /** @type {import("./skipped.mjs").Skip[]} */
  const skips = [];
  createInterface({ input: go.stdout }).on("line", (line) => {
    const { Action, Package, Test, Output = "" } = line.startsWith("{") ? JSON.parse(line) : { Output: `${line}\n` };
    const name = `${Package} ${Test}`;
    const output = (running.get(name) ?? "") + (Output.startsWith("=== ") ? "" : Output);
    running.delete(name);
    if (!Test || Action === "fail") process.stdout.write(output === "PASS\n" ? "" : output);
    // A fuzz test skips the inputs that it has no use for.
    else if (Action === "skip" && !/^Fuzz.*\//.test(Test)) {
      skips.push({ name, reason: [...output.matchAll(/\.go:\d+: (.*)/g)].at(-1)?.[1] ?? "" });
    } else if (Action !== "pass" && Action !== "skip") running.set(name, output);
  });
  const [status] = await closed;
  // A timeout or a crash leaves its report with a test that never ended.
  process.stdout.write([...running.values()].join("") + reportSkips("Go", skips));
  process.exitCode = status ?? 1;
});
