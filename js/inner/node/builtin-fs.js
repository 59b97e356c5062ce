"use strict";
/* exported makeFs, toBytes, withCallback */

/** @param {any} data text, or a view of bytes @param {string} [encoding] @returns {Uint8Array} */
function toBytes(data, encoding) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  checkType(data, "string", "data");
  return !encoding || /^utf-?8$/i.test(encoding)
    ? new TextEncoder().encode(data)
    : Builtins.get("buffer").Buffer.from(data, encoding);
}

/** @param {Fn} promised @param {(value: any, args: any[]) => unknown[]} [results] @returns {Fn} which calls its last argument, from the event loop */
function withCallback(promised, results = (value) => (value === undefined ? [] : [value])) {
  return (...args) => {
    const done = args.pop();
    checkType(done, "function", "cb");
    const { setImmediate } = Loop.timers;
    promised(...args).then(
      (/** @type {unknown} */ value) => setImmediate(done, null, ...results(value, args)),
      (/** @type {unknown} */ error) => setImmediate(done, error),
    );
  };
}

/** node:fs: each of the operations at once, by callback and by promise. */
function makeFs() {
  const { operations, classes } = makeFileOperations();
  const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, ...OPEN_FLAGS, ...FILE_MODES };
  /** @type {any} */
  const fs = { ...classes, constants, promises: { constants } };
  /** @type {Api} */
  const later = {};
  for (const [name, operation] of Object.entries(operations)) {
    fs[`${name}Sync`] = (/** @type {unknown[]} */ ...args) => Files.now(() => operation(...args));
    later[name] = async (...args) => {
      const value = await Files.whenFetched(() => operation(...args));
      return new Promise((resolve) => Loop.timers.setImmediate(resolve, value));
    };
    fs[name] = withCallback(
      later[name],
      name === "read" || name === "write" ? (count, args) => [count, args[1]] : undefined,
    );
    if (!/^(f[^l]|read$|write$|close$|exists$)/.test(name)) fs.promises[name] = later[name];
  }
  fs.realpath.native = fs.realpath;
  fs.realpathSync.native = fs.realpathSync;

  /** @param {number} fd @returns {object} */
  function handle(fd) {
    /** @type {Api} */
    const methods = {
      read: async (buffer, ...args) => ({ bytesRead: await later.read(fd, buffer, ...args), buffer }),
      write: async (buffer, ...args) => ({ bytesWritten: await later.write(fd, buffer, ...args), buffer }),
      createReadStream: (options) => streams.createReadStream(null, { ...options, fd }),
      createWriteStream: (options) => streams.createWriteStream(null, { ...options, fd }),
      readLines: () => Builtins.get("readline").createInterface(methods.createReadStream()),
    };
    const same = {
      readFile: "readFile",
      writeFile: "writeFile",
      appendFile: "appendFile",
      close: "close",
      stat: "fstat",
      truncate: "ftruncate",
      sync: "fsync",
    };
    return {
      fd,
      ...methods,
      ...Object.fromEntries(Object.entries(same).map(([name, other]) => [name, later[other].bind(null, fd)])),
    };
  }

  /** @type {Api} */
  const streams = {
    createReadStream(path, given) {
      const {
        encoding,
        fd,
        start = 0,
        end = Infinity,
        highWaterMark = 1 << 16,
      } = typeof given === "string" ? { encoding: given } : (given ?? {});
      /** @type {Uint8Array} */
      let rest;
      /** @type {Api} */
      const steps = {
        construct: (done) =>
          fs.readFile(
            fd ?? path,
            (/** @type {Error} */ error, /** @type {any} */ bytes) => (
              (rest = bytes?.subarray(start, end + 1)),
              opened(stream, error, done)
            ),
          ),
        read(size) {
          const chunk = rest.subarray(0, size);
          rest = rest.subarray(chunk.length);
          stream.push(chunk.length ? chunk : null);
        },
      };
      const stream = new (Builtins.get("stream").Readable)({ encoding, highWaterMark, ...steps });
      return Object.assign(stream, { path, close: () => stream.destroy() });
    },
    createWriteStream(path, options) {
      let fd = options?.fd;
      /** @type {Api} */
      const steps = {
        construct: (done) =>
          fd === undefined
            ? fs.open(
                path,
                options?.flags ?? "w",
                (/** @type {Error} */ error, /** @type {number} */ made) => ((fd = made), opened(stream, error, done)),
              )
            : done(),
        write: (chunk, _encoding, done) => fs.write(fd, chunk, done),
      };
      const stream = new (Builtins.get("stream").Writable)(steps);
      return Object.assign(stream, { path, close: (/** @type {Fn} */ done) => stream.end(done) });
    },
  };
  /** @type {Fn} */
  const opened = (stream, error, done) => (done(error), error || (stream.emit("open"), stream.emit("ready")));

  /** @type {Api} */
  const promised = {
    open: async (...args) => handle(await later.open(...args)),
    async *glob(...args) {
      yield* await later.glob(...args);
    },
  };
  Object.assign(fs.promises, promised);
  /** @type {Fn} */
  const exists = (path, done) => void later.exists(path).then(done);
  const unwatched = ["watch", "watchFile", "unwatchFile"].map((name) => [
    name,
    unavailable(`fs.${name}`, "nothing else changes files while a script runs"),
  ]);
  return Object.assign(fs, streams, { exists }, Object.fromEntries(unwatched));
}
