import { clean } from "./tags.js";

export function wordCount(cue) {
  return clean(cue.text).split(/\s+/).filter(Boolean).length;
}
