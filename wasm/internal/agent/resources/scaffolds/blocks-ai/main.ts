import { here, network } from "./client";

const input = document.querySelector("input")!;
const button = document.querySelector("button")!;

function show(className: string, textContent: string) {
  document.querySelector("ol")!.append(Object.assign(document.createElement("li"), { className, textContent }));
}

document.querySelector("form")!.addEventListener("submit", async (event) => {
  event.preventDefault();
  const ask = document.querySelector("select")!.value === "here" ? here : network;
  show("user", input.value);
  button.disabled = true;
  try {
    for (const text of await ask(input.value, (status) => show("step", status))) show("reply", text);
  } catch (error) {
    show("error", String(error));
  }
  button.disabled = false;
});
