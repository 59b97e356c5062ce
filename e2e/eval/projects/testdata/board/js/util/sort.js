export function byTitle(tasks) {
  return [...tasks].sort((a, b) => a.title.localeCompare(b.title));
}
