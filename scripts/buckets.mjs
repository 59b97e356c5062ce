// Go's runtime finds a function by its address in findfunctab, which has a bucket for every 4 KB of addresses.
// WebAssembly gives each function 64 KB of them, and the runtime reads only the first of its 16 buckets.
// The others are a fifth of the module, which each start would read, copy and hash.
import { encode, reader, rewriteSection } from "./binary.mjs";

const [DATA_SECTION, I32_CONST, END] = [11, 0x41, 0x0b];
const [BUCKET, BUCKETS] = [20, 16];
const ROW = BUCKET * BUCKETS;

/** A bucket is a function's index, and zeros. @param {number} index */
function row(index) {
  const bucket = Buffer.alloc(BUCKET);
  bucket.writeUInt32LE(index);
  return Buffer.alloc(ROW, bucket);
}

/** @param {Buffer} section with one segment */
function cut(section) {
  const input = reader(section, 3); // past the count, the mode and I32_CONST
  const [base, , memory] = [input.number(), input.number(), input.sized()];
  const table = memory.indexOf(Buffer.concat([row(1), row(2), row(3)]));
  if (table < 0) return section;
  /** @param {number} from @param {number} to */
  const segment = (from, to) =>
    Buffer.concat([
      Buffer.of(0, I32_CONST),
      encode(base + from),
      Buffer.of(END),
      encode(to - from),
      memory.subarray(from, to),
    ]);
  const segments = [segment(0, table)];
  let at = table;
  for (let index = 1; row(index).equals(memory.subarray(at, at + ROW)); index++, at += ROW)
    segments.push(segment(at, at + 4));
  segments.push(segment(at, memory.length));
  return Buffer.concat([encode(segments.length), ...segments]);
}

/**
 * A bucket of zeros is never wrong: a search that starts from it only takes longer.
 * @param {Buffer} module with one data segment
 * @returns {Buffer} the same program, without the buckets that are not read
 */
export const dropBuckets = (module) => rewriteSection(module, DATA_SECTION, cut);
