import { SAILINGS } from "./sailings.js";
import { showSailings } from "./table.js";

export function setUpSearch() {
  const input = document.getElementById("search");
  input.addEventListener("input", () => {
    const query = input.value.toLowerCase();
    showSailings(SAILINGS.filter((sailing) => sailing.to.toLowerCase().includes(query)));
  });
}
