export function formatMinutes(minutes) {
  return `${minutes} min`;
}
