import { fullName } from "./members.js";

function pad(number) {
  return String(number).padStart(5, "0");
}

export function cardText(member, number) {
  return `${pad(number)} ${fullName(member)}`;
}
