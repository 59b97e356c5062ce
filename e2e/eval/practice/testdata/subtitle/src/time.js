const pad = (number, width) => String(number).padStart(width, "0");

export function parseTime(text) {
  const [hours, minutes, seconds, millis] = text.split(/[:,]/).map(Number);
  return hours * 3600000 + minutes * 60000 + seconds * 1000 + millis;
}

export function formatTime(ms) {
  const hours = Math.floor(ms / 3600000);
  const minutes = Math.floor(ms / 60000) % 60;
  const seconds = Math.floor(ms / 1000) % 60;
  return `${pad(hours, 2)}:${pad(minutes, 2)}:${pad(seconds, 2)},${pad(ms % 1000, 3)}`;
}
