import { MAX_LINE_LENGTH } from "./limits.js";

export function longLines(cue) {
  return cue.text.split("\n").filter((line) => line.length > MAX_LINE_LENGTH);
}
