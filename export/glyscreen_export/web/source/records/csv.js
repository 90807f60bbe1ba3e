// The records as CSV, one row each. Every export holds them all, so a mislaid file loses nothing.

import { now } from "../history/clock.js";
import { FIELDS } from "../history/coding.js";
import { download } from "../parts/dom.js";
import { FORMULA_SIGNS, RECORD_COLUMNS } from "../shared.js";
import { entriesByCode } from "./kept.js";
import { preferences } from "./preferences.js";
import { read, readAll, refresh, write } from "./store.js";

// So that a spreadsheet shows the text and never runs it.
export const guarded = (text) => ([...FORMULA_SIGNS].includes(text.trim()[0]) ? `'${text}` : text);

// Where the separator is a semicolon or a tab, a spreadsheet would start a new cell there.
const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text);

function csvText(records) {
  const used = records.flatMap(Object.keys); // an earlier model may have had other fields
  const columns = [...new Set([...RECORD_COLUMNS, ...FIELDS.keys(), ...used])];
  const rows = records.map((record) => columns.map((column) => quoted(guarded(record[column] ?? ""))));
  return `\ufeff${[columns, ...rows].map((cells) => `${cells.join(",")}\r\n`).join("")}`; // Excel needs the mark
}

export function unexportedCount() {
  const exported = new Set(read("device", "exported"));
  return readAll("records").filter(({ cells }) => !exported.has(cells.record_id)).length;
}

export async function exportRecords() {
  await refresh();
  const records = [...entriesByCode().values()].flat().map(({ cells }) => cells);
  const name = `glyscreen-${now().slice(0, 10)}-${preferences().device}.csv`;
  download(name, new Blob([csvText(records)], { type: "text/csv" }));
  const ids = records.map(({ record_id }) => record_id);
  write("device", "exported", ids);
}
