import { addTask } from "./store.js";

export function setUpForm() {
  const input = document.getElementById("title");
  document.getElementById("new-task").addEventListener("submit", (event) => {
    event.preventDefault();
    addTask(input.value);
  });
}
