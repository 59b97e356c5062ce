// Go compiles a function as one loop around a table of its basic blocks, so that a goroutine can resume in any of them:
//
//   loop  block block block  local.get PC  br_table  end  FIRST  end  SECOND  end  THIRD  end
//
// Every jump sets PC and goes back through that table. A jump forwards can branch straight to the end before its
// target instead. That is the same program, in less code, which runs faster and takes far less time to optimise.
import { encode, reader, rewriteSection } from "./binary.mjs";

const CODE_SECTION = 10;
const [BLOCK, LOOP, IF, END, BR, BR_IF, BR_TABLE] = [0x02, 0x03, 0x04, 0x0b, 0x0c, 0x0d, 0x0e];
const [LOCAL_GET, LOCAL_SET, I32_CONST, F32_CONST, F64_CONST, PREFIX] = [0x20, 0x21, 0x41, 0x43, 0x44, 0xfc];
const [NO_RESULT, PC] = [0x40, 0];

/** How many numbers follow each opcode that Go writes. */
const OPERANDS = new Int8Array(256).fill(-1);
OPERANDS.fill(0, 0x00, 0x02)
  .fill(1, BLOCK, IF + 1)
  .fill(0, 0x05, 0x06)
  .fill(0, END, BR)
  .fill(1, BR, BR_TABLE + 1);
OPERANDS.fill(0, 0x0f, 0x10).fill(1, 0x10, 0x11).fill(2, 0x11, 0x12).fill(0, 0x1a, 0x1c).fill(1, LOCAL_GET, 0x25);
OPERANDS.fill(2, 0x28, 0x3f)
  .fill(1, 0x3f, F32_CONST)
  .fill(0, F32_CONST, 0xc5)
  .fill(1, PREFIX, PREFIX + 1);
/** The same after PREFIX: conversions, memory.copy and memory.fill. @type {Record<number, number>} */
const PREFIXED = { 0: 0, 1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 0, 10: 2, 11: 1 };

/** @typedef {{op: number, operand: number, from: number, table?: number[]}} Instruction `from` is where its bytes start */

/** @param {Buffer} body @returns {Instruction[]} */
function decode(body) {
  const input = reader(body, 0);
  for (let locals = 2 * input.number(); locals > 0; locals--) input.number();
  const code = [];
  while (!input.done()) {
    const [from, op] = [input.at(), input.byte()];
    const operand = OPERANDS[op] > 0 ? input.number() : 0;
    let more = op === PREFIX ? PREFIXED[operand] : OPERANDS[op] - 1;
    if (!(more >= -1)) throw new Error(`This Go writes an instruction that scripts/jumps.mjs does not know: ${op}.`);
    while (more-- > 0) input.number();
    if (op === F32_CONST || op === F64_CONST) input.sized(op === F32_CONST ? 4 : 8);
    code.push({
      op,
      operand,
      from,
      table: op === BR_TABLE ? Array.from({ length: operand + 1 }, input.number) : undefined,
    });
  }
  return code;
}

/** @param {number} value @returns {number[]} in as few bytes as it takes */
const short = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...short(value >> 7)]);

/** @param {Buffer} body of a function */
function straighten(body) {
  const code = decode(body);
  const loop = code.findIndex(({ op }) => op === LOOP);
  const dispatch = code.findIndex(({ op }, i) => i > loop && op !== BLOCK) + 1;
  const table = code[dispatch]?.table;
  if (loop < 0 || !table || code[dispatch - 1].op !== LOCAL_GET || code[dispatch - 1].operand !== PC) return body;
  /** The loop's depth is 0, and these blocks go from 1 to this. */
  const blocks = dispatch - loop - 2;

  const out = Buffer.allocUnsafe(body.length);
  let [read, written] = [0, 0];
  /** @param {number} first @param {number} count of instructions @param {number[]} bytes */
  function replace(first, count, bytes) {
    written += body.copy(out, written, read, code[first].from);
    for (const byte of bytes) out[written++] = byte;
    read = code[first + count].from;
  }
  // `open` counts the table's blocks that have not ended, and so lie ahead.
  for (let i = dispatch + 1, depth = blocks, open = blocks; open > 0; i++) {
    const { op, operand } = code[i];
    if (op === BLOCK || op === LOOP || op === IF) depth++;
    if (op === END) open = Math.min(open, --depth);
    if (op !== I32_CONST || code[i + 1].op !== LOCAL_SET || code[i + 1].operand !== PC) continue;
    if (code[i + 2].op !== BR || code[i + 2].operand !== depth) continue;
    const target = blocks - table[Math.min(operand, table.length - 1)];
    if (target > open) continue;
    if (code[i - 1].op === IF && code[i - 1].operand === NO_RESULT && code[i + 3].op === END)
      replace(i - 1, 5, [BR_IF, ...short(depth - 1 - target)]);
    else replace(i, 3, [BR, ...short(depth - target)]);
  }
  return out.subarray(0, written + body.copy(out, written, read));
}

/** @param {Buffer} module as Go links it @returns {Buffer} the same program with direct jumps */
export function directJumps(module) {
  return rewriteSection(module, CODE_SECTION, (section) => {
    const input = reader(section, 0);
    const bodies = Array.from({ length: input.number() }, () => straighten(input.sized()));
    return Buffer.concat([encode(bodies.length), ...bodies.flatMap((body) => [Buffer.from(short(body.length)), body])]);
  });
}
