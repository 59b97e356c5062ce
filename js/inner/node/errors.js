"use strict";
/* exported codedError, systemError, unavailable, checkType, lazily */

/** An error with one of Node's codes. @param {string} code @param {string} message @param {ErrorConstructor} [Kind] */
function codedError(code, message, Kind = Error) {
  return Object.assign(new Kind(message), { code });
}

/** @type {Record<string, [errno: number, text: string]>} */
const SYSTEM_ERRORS = {
  ENOENT: [-2, "no such file or directory"],
  EIO: [-5, "i/o error"],
  EBADF: [-9, "bad file descriptor"],
  EEXIST: [-17, "file already exists"],
  ENOTDIR: [-20, "not a directory"],
  EISDIR: [-21, "illegal operation on a directory"],
  EINVAL: [-22, "invalid argument"],
  ENOTEMPTY: [-39, "directory not empty"],
};

/** @param {string} code @param {string} syscall @param {string} [path] @param {string} [why] */
function systemError(code, syscall, path, why) {
  const [errno, text] = SYSTEM_ERRORS[code];
  const error = new Error(`${code}: ${why ?? text}, ${syscall}${path === undefined ? "" : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

/** A function, or a class, that fails when it is used. @param {string} name @param {string} [why] @returns {Fn} */
function unavailable(name, why = "this Node does not have it") {
  return function () {
    throw codedError("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${name} is not available in ButterCup: ${why}.`);
  };
}

/** @param {unknown} value @param {string} type @param {string} name */
function checkType(value, type, name) {
  if (typeof value === type) return;
  const received = Builtins.get("util").inspect(value, { depth: -1 });
  const message = `The "${name}" argument must be of type ${type}. Received ${received}`;
  throw codedError("ERR_INVALID_ARG_TYPE", message, TypeError);
}

/** Gives an object fields that are made when they are first read. @template T @param {T} object @param {Api} makers */
function lazily(object, makers, enumerable = true) {
  for (const [key, make] of Object.entries(makers)) {
    /** @param {unknown} value */
    const set = (value) => (
      Object.defineProperty(object, key, { value, writable: true, configurable: true, enumerable }),
      value
    );
    Object.defineProperty(object, key, { get: () => set(make()), set, configurable: true, enumerable });
  }
  return object;
}
