import { formatMinutes } from "./util/minutes.js";

export function showSailings(sailings) {
  const rows = sailings.map((sailing) => {
    const row = document.createElement("tr");
    for (const text of [sailing.time, sailing.to, formatMinutes(sailing.minutes)]) {
      row.insertCell().textContent = text;
    }
    return row;
  });
  document.getElementById("sailings").replaceChildren(...rows);
}
