// Rows of cells as CSV, and back.

import { FORMULA, HARMLESS } from "../shared.js";

const [STARTS_FORMULA, IS_HARMLESS] = [`^${FORMULA}`, `^(?:${HARMLESS})$`].map((pattern) => new RegExp(pattern));
const isFormula = (text) => STARTS_FORMULA.test(text) && !IS_HARMLESS.test(text);

// So that a spreadsheet shows the text and never runs it. Both mirror the SDK's files/quoting.py.
const guarded = (text) => (isFormula(text) ? `'${text}` : text);
const unguarded = (text) => (text[0] === "'" && isFormula(text.slice(1)) ? text.slice(1) : text);

// Where the separator is a semicolon or a tab, a spreadsheet would start a new cell there.
const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text);

export function csvText(rows) {
  const lines = rows.map((cells) => `${cells.map((text) => quoted(guarded(text))).join(",")}\r\n`);
  return `\ufeff${lines.join("")}`; // Excel needs the mark
}

// The first separator in the text is the file's. A row with a quote out of place is the last, and is undefined.
export function csvRows(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|(?!")([^${separator}\\r\\n]*))(${separator}|\\r*\\n|\\r|$)`, "y");
  const rows = [];
  for (let row = []; cell.lastIndex < text.length || row.length;) {
    const found = cell.exec(text);
    if (!found) return [...rows, undefined];
    row.push(unguarded(found[1]?.replace(/""/g, '"') ?? found[2]));
    if (found[3] === separator) continue;
    rows.push(row);
    row = [];
  }
  return rows;
}
