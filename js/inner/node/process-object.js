"use strict";
/* exported makeProcessObject, Stdin */

const NODE_VERSION = "24.0.0";

/** Standard input, taken from the shell only as far as it is read. */
const Stdin = (() => {
  /** @type {Uint8Array} */
  let unread = new Uint8Array();
  let offset = 0;
  let ended = false;

  /** @param {number} most */
  function take(most) {
    const bytes = unread.subarray(0, most);
    unread = unread.subarray(bytes.length);
    return bytes;
  }

  return {
    /** The next bytes, or none at the end. */
    async next() {
      if (!unread.length && !ended) {
        unread = (await Loop.hold(engine.ask("stdin", offset))).blobs?.[0] ?? unread;
        offset += unread.length;
      }
      return take(Infinity);
    },
    /** For a script that cannot wait, all of it must have been handed over. @param {number} most */
    now(most) {
      if (!ended) [unread, ended] = [Files.read("/dev/stdin").subarray(offset - unread.length), true];
      return take(most);
    },
  };
})();

/** @param {number} fd */
function makeOutputStream(fd) {
  const stream = new (Builtins.get("stream").Writable)({
    decodeStrings: false,
    /** @type {Fn} */
    write(chunk, encoding, done) {
      const plain = typeof chunk !== "string" || /^utf-?8$/i.test(encoding);
      Process.write(fd, plain ? chunk : Builtins.get("buffer").Buffer.from(chunk, encoding));
      done();
    },
  });
  return Object.assign(stream, { fd, _isStdio: true });
}

function makeInputStream() {
  const stream = new (Builtins.get("stream").Readable)({
    read: () => void Stdin.next().then((bytes) => Loop.call(() => stream.push(bytes.length ? bytes : null))),
  });
  return Object.assign(stream, { fd: 0, ref: () => stream, unref: () => stream });
}

/** @param {string[]} pairs */
function makeEnvironment(pairs) {
  const split = pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]);
  return new Proxy(Object.fromEntries(split), { set: (env, name, value) => Reflect.set(env, name, String(value)) });
}

/** @param {Job} job */
function makeProcessObject(job) {
  const process = new (engine.libraries.events())();
  const began = Loop.clock();
  const nanoseconds = () => Math.round(Loop.clock() * 1e6);
  let dir = job.dir;
  /** @type {Api} */
  const methods = {
    cwd: () => dir,
    chdir(to) {
      const path = Builtins.get("path").resolve(to);
      if (!Files.now(() => Files.existing(path, "chdir")).names) throw systemError("ENOTDIR", "chdir", path);
      dir = path;
    },
    exit: (code) => Process.exit(code ?? undefined),
    abort: () => Process.exit(134),
    nextTick: Loop.nextTick,
    hrtime([seconds, nanos] = [0, 0]) {
      const passed = nanoseconds() - seconds * 1e9 - nanos;
      return [Math.floor(passed / 1e9), passed % 1e9];
    },
    uptime: () => (Loop.clock() - began) / 1000,
    memoryUsage: () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0, arrayBuffers: 0 }),
    cpuUsage: () => ({ user: Math.round((Loop.clock() - began) * 1000), system: 0 }),
    umask: () => 0o22,
    getuid: () => 1000,
    getgid: () => 1000,
    getBuiltinModule: (name) => (Builtins.has(name) ? Builtins.get(name) : undefined),
    setSourceMapsEnabled() {},
    emitWarning(warning, type, code) {
      const options = typeof type === "object" ? type : { type, code };
      if (typeof warning === "string") {
        warning = Object.assign(new Error(warning), { name: options?.type || "Warning" });
        if (typeof options?.code === "string") warning.code = options.code;
      }
      if (warning.name === "DeprecationWarning" && process.noDeprecation) return;
      Loop.nextTick(() => process.emit("warning", warning));
    },
    kill: unavailable("process.kill", "there are no other processes"),
    binding: unavailable("process.binding"),
    dlopen: unavailable("A native add-on", "only JavaScript and WebAssembly run here"),
  };
  Object.assign(methods.hrtime, { bigint: () => BigInt(nanoseconds()) });
  Object.assign(process, methods, {
    title: "node",
    version: `v${NODE_VERSION}`,
    versions: { node: NODE_VERSION, v8: "13.6.233.8", modules: "137" },
    release: { name: "node" },
    platform: "linux",
    arch: "x64",
    pid: 2,
    ppid: 1,
    execPath: "/bin/node",
    argv0: "node",
    argv: ["/bin/node", ...(job.entry ? [job.entry] : []), ...(job.args ?? [])],
    execArgv: job.options ?? [],
    env: makeEnvironment(job.env),
    exitCode: undefined,
    config: { variables: {} },
    features: { typescript: "transform", require_module: true },
    allowedNodeEnvironmentFlags: new Set(),
  });
  if (!job.options?.includes("--no-warnings")) {
    process.on("warning", (/** @type {any} */ { name, code, message }) => {
      Process.write(2, `(node:${process.pid}) ${code ? `[${code}] ` : ""}${name}: ${message}\n`);
    });
  }
  Object.defineProperty(process, Symbol.toStringTag, { value: "process", configurable: true, writable: true });
  return lazily(process, {
    stdout: () => makeOutputStream(1),
    stderr: () => makeOutputStream(2),
    stdin: makeInputStream,
  });
}
