import { runAgent } from "./agent.js";
import { tools } from "./tools.js";

const [log, form, input, button] = ["ol", "form", "input", "button"].map((tag) => document.querySelector(tag));
const messages = [{ role: "system", content: "You are a brief, careful assistant. Use your tools for figures." }];

/** @param {string} className @param {string} textContent */
function show(className, textContent) {
  log.append(Object.assign(document.createElement("li"), { className, textContent }));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  messages.push({ role: "user", content: input.value });
  show("user", input.value);
  input.value = "";
  button.disabled = true;
  try {
    show("reply", await runAgent(messages, { tools, onStep: (text) => show("step", text) }));
  } catch (error) {
    show("error", String(error));
  }
  button.disabled = false;
});
