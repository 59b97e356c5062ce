export function showRemaining(tasks) {
  const count = tasks.filter((task) => !task.done).length;
  document.getElementById("remaining").textContent = `${count} tasks left`;
}
