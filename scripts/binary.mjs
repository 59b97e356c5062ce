// Reads and rewrites WebAssembly's binary format.

const HEADER = 8;

/** Reads the numbers of the binary format (LEB128) that are not negative. @param {Buffer} bytes @param {number} at */
export function reader(bytes, at) {
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 0x7f) * scale;
      if (bytes[at++] < 0x80) return value;
    }
  };
  return {
    number,
    byte: () => bytes[at++],
    sized: (size = number()) => bytes.subarray(at, (at += size)),
    at: () => at,
    done: () => at >= bytes.length,
  };
}

/** Five bytes hold any size or address, signed or not. @param {number} value */
export const encode = (value) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0)));

/** @param {Buffer} module @param {number} section its id @param {(body: Buffer) => Buffer} rewrite */
export function rewriteSection(module, section, rewrite) {
  const parts = [module.subarray(0, HEADER)];
  for (const input = reader(module, HEADER); !input.done();) {
    const [id, found] = [input.number(), input.sized()];
    const body = id === section ? rewrite(found) : found;
    parts.push(Buffer.of(id), encode(body.length), body);
  }
  return Buffer.concat(parts);
}
