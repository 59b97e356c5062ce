import { duration } from "./cue.js";
import { MAX_CHARS_PER_SECOND } from "./limits.js";

export function charsPerSecond(cue) {
  return cue.text.length / (duration(cue) / 1000);
}

export function isTooFast(cue) {
  return charsPerSecond(cue) > MAX_CHARS_PER_SECOND;
}
