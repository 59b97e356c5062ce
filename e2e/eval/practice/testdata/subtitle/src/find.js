export function cueAt(cues, ms) {
  return cues.find((cue) => cue.start <= ms && ms < cue.end) ?? null;
}
