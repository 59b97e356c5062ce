export function formatPounds(pence) {
  return `£${(pence / 100).toFixed(2)}`;
}
