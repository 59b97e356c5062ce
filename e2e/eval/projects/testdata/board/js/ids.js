export function nextId(tasks) {
  return Math.max(0, ...tasks.map((task) => task.id)) + 1;
}
