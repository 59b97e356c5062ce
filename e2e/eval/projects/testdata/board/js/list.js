import { toggleTask } from "./store.js";

export function showTasks(tasks) {
  const items = tasks.map((task) => {
    const item = document.createElement("li");
    item.textContent = task.title;
    item.classList.toggle("done", task.done);
    item.addEventListener("click", () => toggleTask(task.id));
    return item;
  });
  document.getElementById("tasks").replaceChildren(...items);
}
