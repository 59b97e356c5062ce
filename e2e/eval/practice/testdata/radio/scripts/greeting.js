export function greeting(hour) {
  if (hour < 12) return "Good morning";
  return "Good evening";
}
