"use strict";
/* exported makeZlib */

/** Each format at once, by callback and as a stream. A stream gives its output when its input has ended. */
function makeZlib() {
  const { Buffer } = Builtins.get("buffer");
  const library = engine.libraries.fflate();
  const noBrotli = unavailable("Brotli", "zlib has gzip and deflate");
  const formats = {
    ...{ gzip: library.gzipSync, gunzip: library.gunzipSync, deflate: library.zlibSync, inflate: library.unzlibSync },
    ...{ deflateRaw: library.deflateSync, inflateRaw: library.inflateSync, unzip: library.decompressSync },
    ...{ brotliCompress: noBrotli, brotliDecompress: noBrotli },
  };
  const constants = {
    Z_NO_COMPRESSION: 0,
    Z_BEST_SPEED: 1,
    Z_BEST_COMPRESSION: 9,
    Z_DEFAULT_COMPRESSION: -1,
    Z_SYNC_FLUSH: 2,
    Z_FINISH: 4,
  };
  /** @type {Api} */
  const zlib = {};
  for (const [name, convert] of Object.entries(formats)) {
    /** @type {Fn} */
    const now = (data, options) => {
      const bytes = toBytes(data);
      try {
        return Buffer.from(convert(bytes, { level: options?.level >= 0 ? options.level : 6, mtime: 0 }));
      } catch (error) {
        throw convert === noBrotli ? error : codedError("Z_DATA_ERROR", /** @type {Error} */ (error).message);
      }
    };
    zlib[`${name}Sync`] = now;
    zlib[name] = withCallback(async (...args) => now(...args));
    zlib[`create${name[0].toUpperCase()}${name.slice(1)}`] = (options) => {
      /** @type {Uint8Array[]} */
      const chunks = [];
      /** @type {Api} */
      const steps = {
        transform: (chunk, _encoding, done) => (chunks.push(chunk), done()),
        flush: (done) => zlib[name](Buffer.concat(chunks), options, done),
      };
      return new (Builtins.get("stream").Transform)(steps);
    };
  }
  return { ...zlib, ...constants, constants };
}
