import { dsvFormat } from "d3-dsv";

/**
 * Reads two columns of a CSV, whatever its separator and whatever stands above its header. A blank value is null.
 * @param {string} text
 * @param {{label: string, value: string, decimal?: "." | ","}} columns
 */
export function readTable(text, { label, value, decimal }) {
  for (const separator of ",;\t|") {
    const rows = dsvFormat(separator).parseRows(text, (row) => row.map((cell) => cell.trim()));
    const find = (row, name) => row.findIndex((cell) => cell.toLowerCase() === name.toLowerCase());
    const top = rows.findIndex((row) => find(row, label) >= 0 && find(row, value) >= 0);
    if (top < 0) continue;
    const [names, values] = [find(rows[top], label), find(rows[top], value)];
    return rows.flatMap((row, i) => {
      if (i <= top || !row.some(Boolean)) return [];
      if (row.slice(rows[top].length).some(Boolean)) throw new Error(`Row ${i + 1} has more cells than the header.`);
      const number = row[values] ? readNumber(row[values], decimal) : null;
      if (Number.isNaN(number)) {
        throw new Error(
          `Row ${i + 1}: cannot tell what number "${row[values]}" is. Fix it, or set decimal to "." or ",".`,
        );
      }
      return { label: row[names] ?? "", value: number };
    });
  }
  throw new Error(`No row has the columns "${label}" and "${value}".`);
}

/** Unless the decimal mark is given, 1,234 and 1.234 could each be two numbers. @param {string} cell @param {string} [decimal] */
function readNumber(cell, decimal) {
  if (!decimal) return /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell) ? NaN : Number(cell.replace(",", "."));
  return Number(cell.replace(decimal === "." ? /[,\s'](?=\d{3}\b)/g : /[.\s'](?=\d{3}\b)/g, "").replace(decimal, "."));
}
