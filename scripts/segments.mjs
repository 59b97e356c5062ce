// Go's linker leaves the zeros out of a module's data, which cuts it into some 100,000 segments.
// Their addresses do not compress, and zeros do: as one segment the same memory gzips far smaller.

const [HEADER, DATA_SECTION, I32_CONST, END] = [8, 11, 0x41, 0x0b];

/** Reads the numbers of the binary format (LEB128) that are not negative. @param {Buffer} bytes @param {number} at */
function reader(bytes, at) {
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 0x7f) * scale;
      if (bytes[at++] < 0x80) return value;
    }
  };
  return { number, sized: (size = number()) => bytes.subarray(at, (at += size)), done: () => at >= bytes.length };
}

/** Five bytes hold any size or address, signed or not. @param {number} value */
const encode = (value) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0)));

/** @param {Buffer} section @returns {Buffer} a data section that fills memory in the same way */
function joinData(section) {
  const input = reader(section, 0);
  const segments = Array.from({ length: input.number() }, () => {
    const [mode, opcode, address, end] = [input.number(), input.number(), input.number(), input.number()];
    if (mode !== 0 || opcode !== I32_CONST || end !== END)
      throw new Error("The module's data is not laid out as Go's is.");
    return { address, bytes: input.sized() };
  });
  const first = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
  const memory = Buffer.alloc(
    segments.reduce((most, { address, bytes }) => Math.max(most, address + bytes.length), 0) - first,
  );
  for (const { address, bytes } of segments) bytes.copy(memory, address - first);
  return Buffer.concat([Buffer.of(1, 0, I32_CONST), encode(first), Buffer.of(END), encode(memory.length), memory]);
}

/** @param {Buffer} module as Go links it @returns {Buffer} the same program with one data segment */
export function joinSegments(module) {
  const parts = [module.subarray(0, HEADER)];
  for (const input = reader(module, HEADER); !input.done();) {
    const [id, section] = [input.number(), input.sized()];
    const body = id === DATA_SECTION ? joinData(section) : section;
    parts.push(Buffer.of(id), encode(body.length), body);
  }
  return Buffer.concat(parts);
}
