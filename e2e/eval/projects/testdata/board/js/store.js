import { nextId } from "./ids.js";
import { SEED } from "./seed.js";

let tasks = SEED;
const listeners = [];

function update(next) {
  tasks = next;
  for (const listener of listeners) listener(tasks);
}

export function subscribe(listener) {
  listeners.push(listener);
  listener(tasks);
}

export function addTask(title) {
  update([...tasks, { id: nextId(tasks), title, done: false }]);
}

export function toggleTask(id) {
  update(tasks.map((task) => (task.id === id ? { ...task, done: !task.done } : task)));
}
