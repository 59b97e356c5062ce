// A cue is { start, end, text }, with times in milliseconds.
export function duration(cue) {
  return cue.end - cue.start;
}

export function isBlank(cue) {
  return cue.text.trim() === "";
}
