import { formatTime } from "./time.js";

const stamp = (ms) => formatTime(ms).replace(",", ".");

export function toVtt(cues) {
  return "WEBVTT\n\n" + cues.map((cue) => `${stamp(cue.start)} --> ${stamp(cue.end)}\n${cue.text}\n`).join("\n");
}
