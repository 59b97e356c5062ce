export function clean(text) {
  return text.replace(/<[^>]+>/g, "");
}
