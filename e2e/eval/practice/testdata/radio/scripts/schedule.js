export function showsOn(shows, day) {
  return shows.filter((show) => show.day === day);
}
