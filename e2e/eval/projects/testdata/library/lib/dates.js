const DAY = 24 * 60 * 60 * 1000;

export function daysBetween(from, to) {
  return Math.round((new Date(to) - new Date(from)) / DAY);
}
