export function cleanIsbn(text) {
  return text.replace(/[^0-9X]/g, "");
}
