import { BIKE_PRICE, PASSENGER_PRICE } from "./prices.js";
import { formatPounds } from "./util/pounds.js";

let passengers = 1;

function update() {
  const bike = document.getElementById("bike").checked ? BIKE_PRICE : 0;
  document.getElementById("passengers").textContent = passengers;
  document.getElementById("total").textContent = formatPounds(passengers * PASSENGER_PRICE + bike);
}

export function setUpFare() {
  document.getElementById("more").addEventListener("click", () => {
    passengers += 1;
    update();
  });
  document.getElementById("fewer").addEventListener("click", () => {
    passengers -= 1;
    update();
  });
  document.getElementById("bike").addEventListener("change", update);
  update();
}
