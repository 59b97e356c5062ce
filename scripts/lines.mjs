// Takes the source files and line numbers out of a Go module, as -s -w does with the rest of its debugging
// information. No flag of the linker does it, and only the stack trace of a crash reads them: it then names
// each function, without its arguments and with "?:0" for its place.
// The layout is that of pcHeader and _func in Go's runtime.

/** pcHeader starts with the number of its layout, which has been this one since Go 1.20, and two sizes of wasm. */
const MAGIC = Buffer.of(0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8);
const HEADER = { nfunc: 8, cuOffset: 40, pctabOffset: 56, pclnOffset: 64 };
const FUNC = {
  entryOff: 0,
  pcsp: 16,
  pcfile: 20,
  pcln: 24,
  npcdata: 28,
  cuOffset: 32,
  startLine: 36,
  nfuncdata: 43,
  end: 44,
};
/** Numbered as in internal/abi: UnsafePoint, for a pre-emption that wasm does not have, and ArgLiveIndex. */
const DROPPED_PCDATA = [0, 3];
/** ArgInfo and ArgLiveInfo, by which a trace prints arguments. */
const DROPPED_FUNCDATA = [5, 6];
const NO_FUNCDATA = 0xffffffff;

const UNKNOWN =
  "This Go lays out its line numbers in a way that scripts/lines.mjs does not know. Set BUTTERCUP_LINES=1.";

/** @param {number} start @param {number} length @returns {number[]} where each 32-bit number of a list lies */
const list = (start, length) => Array.from({ length }, (_, n) => start + 4 * n);

/** @param {Buffer} module with one data segment @returns {Buffer} the same, with zeros for what is taken out */
export function stripLines(module) {
  const out = Buffer.from(module);
  const header = module.indexOf(MAGIC);
  if (header < 0 || header !== module.lastIndexOf(MAGIC)) throw new Error(UNKNOWN);
  /** @param {number} at */
  const read = (at) => module.readUInt32LE(at);
  /** @param {number} field */
  const section = (field) => header + read(header + field);
  const [fileNames, tables, funcs] = [HEADER.cuOffset, HEADER.pctabOffset, HEADER.pclnOffset].map(section);

  // Each function points at several tables, and equal tables are stored once, whatever they are for.
  const [needed, unneeded] = [new Set([0]), new Set()];
  for (let i = 0; i < read(header + HEADER.nfunc); i++) {
    const [entry, func] = [read(funcs + 8 * i), funcs + read(funcs + 8 * i + 4)];
    if (read(func + FUNC.entryOff) !== entry) throw new Error(UNKNOWN);
    const pcdata = list(func + FUNC.end, read(func + FUNC.npcdata));
    const funcdata = list(func + FUNC.end + 4 * pcdata.length, module[func + FUNC.nfuncdata]);
    const dropped = [func + FUNC.pcfile, func + FUNC.pcln, ...pcdata.filter((_, n) => DROPPED_PCDATA.includes(n))];
    for (const at of [func + FUNC.pcsp, ...pcdata]) if (!dropped.includes(at)) needed.add(read(at));
    for (const at of dropped) unneeded.add(read(at));
    for (const at of [...dropped, func + FUNC.cuOffset, func + FUNC.startLine]) out.writeUInt32LE(0, at);
    for (const at of funcdata.filter((_, n) => DROPPED_FUNCDATA.includes(n))) out.writeUInt32LE(NO_FUNCDATA, at);
  }
  const starts = [...new Set([...needed, ...unneeded])].sort((a, b) => a - b);
  for (const [i, start] of starts.entries()) {
    if (!needed.has(start)) out.fill(0, tables + start, tables + (starts[i + 1] ?? start));
  }
  return out.fill(0, fileNames, tables);
}
