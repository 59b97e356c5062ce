import { formatTime, parseTime } from "./time.js";

export function parseSrt(source) {
  return source.trim().split("\n\n").map((block) => {
    const [, times, ...lines] = block.split("\n");
    const [start, end] = times.split(" --> ").map(parseTime);
    return { start, end, text: lines.join("\n") };
  });
}

export function toSrt(cues) {
  return cues.map((cue, i) => `${i + 1}\n${formatTime(cue.start)} --> ${formatTime(cue.end)}\n${cue.text}\n`).join("\n");
}
