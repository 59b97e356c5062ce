"use strict";
/* exported makeCrypto */

/** Hashes and random numbers. */
function makeCrypto() {
  const { Buffer } = Builtins.get("buffer");
  const HASHES =
    "md5 ripemd160 sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512".split(
      " ",
    );
  const ABSENT =
    `createCipheriv createDecipheriv createSign createVerify createECDH createDiffieHellman createPrivateKey createPublicKey
    createSecretKey generateKeyPair generateKeyPairSync sign verify publicEncrypt privateDecrypt scrypt scryptSync hkdf hkdfSync KeyObject`.split(
      /\s+/,
    );
  const web = globalThis.crypto;

  /** @param {any} data @param {string} [encoding] */
  const bytesOf = (data, encoding) => (data instanceof ArrayBuffer ? new Uint8Array(data) : toBytes(data, encoding));
  /** @param {Uint8Array} bytes @param {string} [encoding] */
  const encoded = (bytes, encoding) =>
    encoding && encoding !== "buffer" ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);

  /** @param {string} written */
  function algorithm(written) {
    const name = written.toLowerCase().replace(/^(rsa-)?(sha)-(?=\d)/, "$2");
    if (!HASHES.includes(name)) throw new Error("Digest method not supported");
    return engine.libraries.hashes()[name.replace("-", "_")];
  }

  /** @param {any} state */
  function hasher(state) {
    /** @type {Api} */
    const methods = {
      update: (data, encoding) => (state.update(bytesOf(data, encoding)), stream),
      digest: (encoding) => encoded(state.digest(), encoding),
      copy: () => hasher(state.clone()),
      _transform: (chunk, _encoding, done) => (state.update(chunk), done()),
      _flush: (done) => done(null, methods.digest()),
    };
    const stream = Object.assign(new (Builtins.get("stream").Transform)(), methods);
    return stream;
  }

  /** @param {Fn} make @returns {Fn} which answers by a callback, if it is given one */
  const eitherWay =
    (make) =>
    (...args) =>
      typeof args.at(-1) === "function"
        ? void Loop.timers.setImmediate(args.pop(), null, make(...args))
        : make(...args);

  /** @type {Api} */
  const crypto = {
    ...Object.fromEntries(
      ABSENT.map((name) => [
        name,
        unavailable(`crypto.${name}`, "crypto has only hashes and random numbers. Use crypto.subtle"),
      ]),
    ),
    createHash: (name) => hasher(algorithm(name).create()),
    createHmac: (name, key) => hasher(engine.libraries.hashes().hmac.create(algorithm(name), bytesOf(key))),
    hash: (name, data, encoding = "hex") => encoded(algorithm(name)(bytesOf(data)), encoding),
    getHashes: () => [...HASHES],
    pbkdf2Sync: (password, salt, c, dkLen, name) =>
      encoded(engine.libraries.hashes().pbkdf2(algorithm(name), bytesOf(password), bytesOf(salt), { c, dkLen })),
    pbkdf2: eitherWay((...args) => crypto.pbkdf2Sync(...args)),
    getRandomValues: (array) => web.getRandomValues(array),
    randomFillSync(array, offset = 0, size = array.byteLength - offset) {
      const bytes = bytesOf(array).subarray(offset, offset + size);
      for (let at = 0; at < size; at += 1 << 16) crypto.getRandomValues(bytes.subarray(at, at + (1 << 16)));
      return array;
    },
    randomBytes: eitherWay((size) => crypto.randomFillSync(Buffer.alloc(size))),
    randomInt: eitherWay((...range) => {
      const [least, limit] = range.length === 1 ? [0, range[0]] : range;
      return least + Number(BigInt(`0x${crypto.randomBytes(16).toString("hex")}`) % BigInt(limit - least));
    }),
    randomUUID: () => web.randomUUID(),
    timingSafeEqual(a, b) {
      if (a.byteLength !== b.byteLength)
        throw codedError(
          "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH",
          "Input buffers must have the same byte length",
          RangeError,
        );
      const other = bytesOf(b);
      return bytesOf(a).reduce((differs, byte, at) => differs | (byte ^ other[at]), 0) === 0;
    },
  };
  return { ...crypto, webcrypto: web, subtle: web.subtle, constants: {} };
}
