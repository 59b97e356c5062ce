export function shift(cues, ms) {
  return cues.map((cue) => ({ ...cue, start: cue.start + ms, end: cue.end + ms }));
}
