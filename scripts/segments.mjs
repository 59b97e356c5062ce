// Go's linker leaves the zeros out of a module's data, which cuts it into some 100,000 segments.
// Their addresses do not compress, and zeros do: as one segment the same memory gzips far smaller.
import { encode, reader, rewriteSection } from "./binary.mjs";

const [DATA_SECTION, I32_CONST, END] = [11, 0x41, 0x0b];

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
export const joinSegments = (module) => rewriteSection(module, DATA_SECTION, joinData);
