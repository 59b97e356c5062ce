"use strict";
/* exported spawnNode */

/**
 * The one use of child_process that works, since test runners start themselves with it: another Node, writing to the same output.
 * @param {string} file @param {string[]} [args] @param {any} [options]
 */
function spawnNode(file, args = [], options = {}) {
  const inherits = [options?.stdio].flat().every((stream, fd) => stream === "inherit" || stream === fd);
  if (!/^(\/bin\/)?node$/.test(file) || !inherits || Files.changes().length) {
    unavailable(
      "child_process.spawn",
      'a script can start only node, with stdio "inherit", and before it changes a file',
    )();
  }
  const child = Object.assign(new (Builtins.get("events"))(), { pid: 3, kill: unavailable("ChildProcess.kill") });
  const env = Object.entries(options.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const dir = Builtins.get("path").resolve(options.cwd ?? ".");
  Process.spawn({ program: "command", args, env, dir }).then(({ status }) => {
    child.exitCode = status;
    Loop.call(() => (child.emit("exit", status, null), child.emit("close", status, null)));
  });
  return child;
}
