// What the scripts share as command-line programs.
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The project's folder. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a program, whose complaints go to the terminal, and returns what it printed.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").ExecFileSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  try {
    return String(execFileSync(program, args, { stdio: ["ignore", "pipe", "inherit"], ...options }) ?? "").trim();
  } catch (cause) {
    const missing = /** @type {NodeJS.ErrnoException} */ (cause).code === "ENOENT";
    throw new Error(missing ? `${program} is not installed, or not on PATH` : `${program} ${args[0]} failed`, {
      cause,
    });
  }
}

/**
 * Runs `action` if the module at `url` is the program that Node was given. A failure is a message, not a stack.
 * @param {string} url
 * @param {() => unknown} action
 */
export async function main(url, action) {
  if (!process.argv[1] || realpathSync(process.argv[1]) !== fileURLToPath(url)) return;
  try {
    await action();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
