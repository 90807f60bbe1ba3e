// The files that leave the phone. Each holds every record, so a mislaid one loses nothing.

import { now } from "../history/clock.js";
import { FIELDS } from "../history/coding.js";
import { contactTable } from "../records/contacts.js";
import { entriesByCode, recordTable } from "../records/kept.js";
import { preferences } from "../records/preferences.js";
import { protect } from "../records/sealing.js";
import { read, write } from "../records/store.js";
import { RECORD_COLUMNS } from "../shared.js";
import { csvText } from "./csv.js";

export const HANDOVER_FORMAT = 1;

const allEntries = () => [...entriesByCode().values()].flat();
const exportedIds = () => read("device", "exported") ?? [];
const fileName = (kind, suffix) => `${kind}-${now().slice(0, 10)}-${preferences().device}.${suffix}`;

export function unexportedCount() {
  const held = recordTable.all();
  return exportedIds().reduce((count, id) => count - Number(held.has(id)), held.size);
}

export const markExported = (ids) => write("device", "exported", [...new Set([...exportedIds(), ...ids])]);

// The `file` for the office, with the `ids` of its records.
export function recordsFile() {
  const records = allEntries().map(({ cells }) => cells);
  const columns = [...new Set([...RECORD_COLUMNS, ...FIELDS.keys(), ...records.flatMap(Object.keys)])];
  const text = csvText([columns, ...records.map((record) => columns.map((column) => record[column] ?? ""))]);
  const file = new File([text], fileName("glyscreen", "csv"), { type: "text/csv" });
  return { file, ids: records.map(({ record_id }) => record_id) };
}

// For the phone that takes over, with the contacts. A share sheet takes a text file, but not a JSON one.
export async function handoverFile(passphrase) {
  const content = { entries: allEntries(), contacts: [...contactTable.all().values()], exported: exportedIds() };
  const text = JSON.stringify({
    glyscreen_handover: HANDOVER_FORMAT,
    ...(await protect(passphrase, JSON.stringify(content))),
  });
  return new File([text], fileName("glyscreen-handover", "txt"), { type: "text/plain" });
}
