export function parseCsv(text) {
  const [header, ...rows] = text.split("\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}
