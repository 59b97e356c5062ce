export { parseTime, formatTime } from "./time.js";
export { parseSrt, toSrt } from "./srt.js";
export { shift } from "./shift.js";
export { duration } from "./cue.js";
