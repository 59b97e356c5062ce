export function fmt(cents) {
  return "$" + (cents / 100).toFixed(2);
}

export function percentOf(cents, percent) {
  return Math.round((cents * percent) / 100);
}
