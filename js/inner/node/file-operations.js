"use strict";
/* exported makeFileOperations, OPEN_FLAGS, FILE_MODES */

const OPEN_FLAGS = { O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024 };
const FILE_MODES = { S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o40000, S_IFLNK: 0o120000 };

/** What node:fs can do, over Files. An operation that meets something Missing can safely be repeated. */
function makeFileOperations() {
  const { Buffer } = Builtins.get("buffer");
  const { resolve, relative, join } = Builtins.get("path");
  const { O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_WRONLY, O_RDWR } = OPEN_FLAGS;
  const DEVICES = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null"];
  /** By descriptor. @type {({path: string, at: number, flags: number} | undefined)[]} */
  const open = DEVICES.map((path) => ({ path, at: 0, flags: O_RDWR }));
  /** @type {Map<string, number>} */
  const inodes = new Map();

  class Kind {
    #folder;
    /** @param {Entry} entry */
    constructor(entry) {
      this.#folder = Boolean(entry.names);
    }
    isDirectory() {
      return this.#folder;
    }
    isFile() {
      return !this.#folder;
    }
  }
  for (const name of ["SymbolicLink", "BlockDevice", "CharacterDevice", "FIFO", "Socket"])
    Reflect.set(Kind.prototype, `is${name}`, () => false);
  class Stats extends Kind {}
  class Dirent extends Kind {}

  /** @param {any} given a path, a URL or a descriptor @returns {string} */
  function pathOf(given) {
    if (typeof given === "number") return descriptor(given).path;
    if (given instanceof URL) return resolve(Builtins.get("url").fileURLToPath(given));
    if (!Buffer.isBuffer(given)) checkType(given, "string", "path");
    if (given === "") throw systemError("ENOENT", "open", "");
    return resolve(String(given));
  }

  /** @param {number} fd */
  function descriptor(fd) {
    const file = open[fd];
    if (!file) throw systemError("EBADF", "read");
    return file;
  }

  /** @param {any} options */
  const encodingIn = (options) => (typeof options === "string" ? options : options?.encoding);

  /** @param {string | number} flags */
  function flagsOf(flags) {
    if (typeof flags === "number") return flags;
    const access = flags.includes("+") ? O_RDWR : flags[0] === "r" ? 0 : O_WRONLY;
    return (
      access | ({ w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND }[flags[0]] ?? 0) | (flags.includes("x") ? O_EXCL : 0)
    );
  }

  /** @param {string} path @param {number} flags */
  function prepare(path, flags) {
    if (DEVICES.includes(path)) return;
    const entry = flags & O_CREAT ? Files.find(path) : Files.existing(path, "open");
    if (entry && flags & O_EXCL) throw systemError("EEXIST", "open", path);
    if (!entry || flags & O_TRUNC) Files.write(path, new Uint8Array());
  }

  /** @param {string} path @param {Uint8Array} bytes @param {number} [at] the end, if there is none */
  function writeAt(path, bytes, at) {
    if (DEVICES.includes(path)) return void (path === "/dev/null" || Process.write(DEVICES.indexOf(path), bytes));
    const old = Files.read(path);
    const end = (at ?? old.length) + bytes.length;
    // A file of this process's own has room to grow at its end, so that many small writes stay cheap.
    const grows = Files.find(path)?.changed && end - bytes.length >= old.length && end <= old.buffer.byteLength;
    const size = Math.max(end, old.length);
    const whole = new Uint8Array(grows ? old.buffer : new ArrayBuffer(old.length ? size * 2 : size), 0, size);
    if (!grows) whole.set(old);
    whole.set(bytes, end - bytes.length);
    return Files.write(path, whole);
  }

  /** @param {string} path */
  function makeFolders(path) {
    const lacking = Resolver.upFrom(path)
      .filter((folder) => !Files.find(folder)?.names)
      .reverse();
    lacking.forEach((folder) => Files.makeFolder(folder));
    return lacking[0];
  }

  /** A file, or a folder and all under it. @param {string} path @param {string} syscall */
  const treeAt = (path, syscall) => [path, ...(Files.existing(path, syscall).names ? Files.walk(path) : [])];

  /** @param {string} from @param {string} to @param {string[]} paths under `from` */
  function copy(from, to, paths) {
    const contents = paths.map((path) => (Files.isFile(path) ? Files.read(path).slice() : undefined));
    contents.forEach((bytes, index) => {
      const target = to + paths[index].slice(from.length);
      if (bytes) Files.write(target, bytes);
      else makeFolders(target);
    });
  }

  /** @param {string} syscall @returns {Fn} for what a workspace does not keep: modes, owners and times */
  const onlyCheck = (syscall) => (path) => void Files.existing(pathOf(path), syscall);

  /** @type {Api} */
  const operations = {
    ...Object.fromEntries(
      ["access", "chmod", "chown", "lchown", "utimes", "fchmod", "fchown", "futimes"].map((name) => [
        name,
        onlyCheck(name),
      ]),
    ),
    ...Object.fromEntries(
      ["link", "symlink"].map((name) => [name, unavailable(`fs.${name}`, "a workspace has no links")]),
    ),
    exists(path) {
      try {
        return Boolean(Files.find(pathOf(path)));
      } catch (error) {
        if (error instanceof Missing) throw error;
        return false;
      }
    },
    stat(given, options) {
      const path = pathOf(given);
      if (options?.throwIfNoEntry === false && !Files.find(path)) return undefined;
      const entry = DEVICES.includes(path) ? { size: 0 } : Files.existing(path, "stat");
      const ino = inodes.get(path) ?? inodes.set(path, inodes.size + 1).size;
      const ms = entry.changed ?? 0;
      const times = ["atime", "mtime", "ctime", "birthtime"].flatMap((name) => [
        [name, new Date(ms)],
        [`${name}Ms`, ms],
      ]);
      const mode = entry.names ? FILE_MODES.S_IFDIR | 0o755 : FILE_MODES.S_IFREG | 0o644;
      return Object.assign(
        new Stats(entry),
        { dev: 1, ino, mode, nlink: 1, uid: 1000, gid: 1000, size: entry.size },
        Object.fromEntries(times),
      );
    },
    lstat: (path, options) => operations.stat(path, options),
    fstat: (fd) => operations.stat(fd),
    realpath: (path) => (Files.existing(pathOf(path), "realpath"), pathOf(path)),
    readlink(path) {
      throw systemError(Files.find(pathOf(path)) ? "EINVAL" : "ENOENT", "readlink", path);
    },
    readFile(given, options) {
      const path = pathOf(given);
      const bytes =
        path === "/dev/stdin" ? Stdin.now(Infinity) : path === "/dev/null" ? new Uint8Array() : Files.read(path);
      const encoding = encodingIn(options);
      if (!encoding) return Buffer.from(bytes.slice().buffer);
      return /^utf-?8$/i.test(encoding) ? Files.decode(bytes) : Buffer.from(bytes).toString(encoding);
    },
    writeFile(given, data, options, flag = "w") {
      const bytes = toBytes(data, encodingIn(options));
      if (typeof given === "number") return void operations.write(given, bytes);
      prepare(pathOf(given), flagsOf(options?.flag ?? flag));
      return writeAt(pathOf(given), bytes);
    },
    appendFile: (path, data, options) => operations.writeFile(path, data, options, "a"),
    open(given, flags) {
      const file = { path: pathOf(given), at: 0, flags: flagsOf(flags ?? "r") };
      prepare(file.path, file.flags);
      return open.push(file) - 1;
    },
    close: (fd) => void (descriptor(fd), (open[fd] = undefined)),
    fsync: (fd) => void descriptor(fd),
    read(fd, buffer, ...rest) {
      const {
        offset = 0,
        length = buffer.byteLength - offset,
        position,
      } = Object(rest[0]) === rest[0] ? rest[0] : { offset: rest[0], length: rest[1], position: rest[2] };
      const file = descriptor(fd);
      const placed = Number(position ?? -1) >= 0;
      const at = placed ? Number(position) : file.at;
      const bytes = file.path === "/dev/stdin" ? Stdin.now(length) : Files.read(file.path).subarray(at, at + length);
      toBytes(buffer).set(bytes, offset);
      if (!placed) file.at += bytes.length;
      return bytes.length;
    },
    write(fd, data, first, second, third) {
      const file = descriptor(fd);
      if (!(file.flags & (O_WRONLY | O_RDWR))) throw systemError("EBADF", "write");
      const text = typeof data === "string";
      const bytes = text
        ? toBytes(data, second)
        : toBytes(data)
            .subarray(first ?? 0)
            .subarray(0, second ?? Infinity);
      const position = text ? first : third;
      writeAt(file.path, bytes, file.flags & O_APPEND ? undefined : (position ?? file.at));
      if (typeof position !== "number") file.at += bytes.length;
      return bytes.length;
    },
    truncate(path, size = 0) {
      const bytes = new Uint8Array(size);
      bytes.set(Files.read(pathOf(path)).subarray(0, size));
      Files.write(pathOf(path), bytes);
    },
    ftruncate: (fd, size) => operations.truncate(fd, size),
    readdir(given, options) {
      const folder = pathOf(given);
      return Files.walk(folder, () => options?.recursive).map((path) => {
        if (!options?.withFileTypes) return relative(folder, path);
        const parentPath = join(typeof given === "string" ? given : folder, relative(folder, Files.parentOf(path)));
        return Object.assign(new Dirent(Files.existing(path, "scandir")), { name: Files.nameOf(path), parentPath });
      });
    },
    glob(pattern, options) {
      const folder = pathOf(options?.cwd ?? ".");
      const matches = engine.libraries.picomatch()(pattern);
      return Files.walk(folder)
        .map((path) => relative(folder, path))
        .filter((name) => matches(name));
    },
    mkdir: (path, options) => (options?.recursive ? makeFolders(pathOf(path)) : Files.makeFolder(pathOf(path))),
    mkdtemp(prefix) {
      const name = prefix + Builtins.get("crypto").randomBytes(3).toString("hex");
      Files.makeFolder(pathOf(name));
      return name;
    },
    unlink(path) {
      if (Files.existing(pathOf(path), "unlink").names) throw systemError("EISDIR", "unlink", path);
      Files.remove(pathOf(path));
    },
    rmdir(path, options) {
      if (!Files.existing(pathOf(path), "rmdir").names) throw systemError("ENOTDIR", "rmdir", path);
      return options?.recursive ? operations.rm(path, options) : Files.remove(pathOf(path));
    },
    rm(given, options) {
      const path = pathOf(given);
      if (options?.force && !Files.find(path)) return;
      if (Files.find(path)?.names && !options?.recursive)
        throw codedError("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${given}`);
      treeAt(path, "lstat").reverse().forEach(Files.remove);
    },
    copyFile(from, to, mode) {
      if (mode & 1 && Files.find(pathOf(to))) throw systemError("EEXIST", "copyfile", to);
      Files.write(pathOf(to), Files.read(pathOf(from)).slice());
    },
    cp(source, target, { recursive, filter = () => true, force = true } = {}) {
      const [from, to] = [pathOf(source), pathOf(target)];
      if (Files.find(from)?.names && !recursive)
        throw codedError("ERR_FS_EISDIR", `Recursive option is required to copy a directory: ${source}`);
      /** @param {string} path @returns {boolean} */
      const wanted = (path) =>
        filter(path, to + path.slice(from.length)) && (path === from || wanted(Files.parentOf(path)));
      const paths = treeAt(from, "lstat").filter(
        (path) => wanted(path) && (force || !Files.isFile(to + path.slice(from.length))),
      );
      makeFolders(Files.parentOf(to));
      copy(from, to, paths);
    },
    rename(source, target) {
      const [from, to] = [pathOf(source), pathOf(target)];
      const paths = treeAt(from, "rename");
      if (from === to) return;
      if (to.startsWith(`${from}/`)) throw systemError("EINVAL", "rename", source);
      if (!Files.isFile(from) && Files.find(to) && Files.list(to).length)
        throw systemError("ENOTEMPTY", "rename", source);
      Files.existing(Files.parentOf(to), "rename");
      copy(from, to, paths);
      paths.reverse().forEach(Files.remove);
    },
  };
  return { operations, classes: { Stats, Dirent } };
}
