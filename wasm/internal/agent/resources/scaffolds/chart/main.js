import { readTable } from "./table.js";

const FILE = "data.csv";
const COLUMNS = { label: "mode", value: "commuters" };
const [body, button, status] = ["tbody", "button", "[role=status]"].map((selector) => document.querySelector(selector));

/** The chart is a table with a bar in each row, so it fits any width and can be read aloud. @param {{label: string, value: number}[]} rows */
function draw(rows) {
  const most = rows.reduce((most, row) => Math.max(most, row.value), 0);
  const sorted = button.ariaPressed === "true";
  body.replaceChildren();
  for (const { label, value } of sorted ? rows.toSorted((a, b) => b.value - a.value) : rows) {
    const [row, bar] = [body.insertRow(), document.createElement("span")];
    bar.style.width = `${(100 * value) / most}%`;
    row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: label }));
    row.insertCell().append(bar, value.toLocaleString());
  }
}

try {
  const response = await fetch(FILE);
  if (!response.ok) throw new Error(`Could not load ${FILE}.`);
  const all = readTable(await response.text(), COLUMNS);
  const rows = all.filter(({ value }) => value !== null);
  if (!rows.length || rows.some(({ value }) => value < 0))
    throw new Error("These bars need values, and none below zero.");
  const blank = all.filter(({ value }) => value === null).map(({ label }) => label);
  if (blank.length) status.textContent = `No figure for: ${blank.join(", ")}.`;
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    draw(rows);
  });
  draw(rows);
} catch (error) {
  status.textContent = error.message;
  throw error;
}
