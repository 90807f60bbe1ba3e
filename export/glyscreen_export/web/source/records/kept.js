// The records on this device, by person. Each is stored once, as its `cells`, and never changed.
// Beside one that was made here lies how its `interview` went.

import { erasure } from "../history/additions.js";
import { isErasure, wordsIn } from "../history/cells.js";
import { contactTable } from "./contacts.js";
import { packedTable } from "./packs.js";
import { preferences } from "./preferences.js";
import { read, readAll, remove } from "./store.js";

export const recordTable = packedTable("packs", ({ cells }) => cells.record_id);
const peopleOfTable = new WeakMap();

// Each code's entries, oldest first, with people in the order that they first came.
export function entriesByCode() {
  const entries = recordTable.all();
  if (!peopleOfTable.has(entries)) {
    const people = new Map();
    entries.forEach((entry) => {
      const code = entry.cells.participant_code;
      if (people.has(code)) people.get(code).push(entry);
      else people.set(code, [entry]);
    });
    peopleOfTable.set(entries, people);
  }
  return peopleOfTable.get(entries);
}

export const recordsOf = (code) => (entriesByCode().get(code) ?? []).map(({ cells }) => cells);
export const isErased = (code) => recordsOf(code).some(isErasure);
export const keptRecord = (id) => recordTable.all().get(id)?.cells;
export const interviewOf = ({ record_id }) => recordTable.all().get(record_id).interview;

export function keepEntries(entries) {
  const kept = entries.filter(({ cells }) => !isErased(cells.participant_code));
  recordTable.add(kept);
  // An unfinished correction of a replaced record would bring its old answers back.
  for (const id of kept.flatMap(({ cells }) => wordsIn(cells.replaces))) if (read("drafts", id)) remove("drafts", id);
  removeErased();
}

export const keepRecord = (cells, interview) => keepEntries([{ cells, interview }]);
export const erasePerson = (code) => keepRecord(erasure(code, preferences().device));

// Also after each reading of storage, since another tab may have saved something before it heard of the erasure.
export function removeErased() {
  const erasures = [...recordTable.all().values()].filter(({ cells }) => isErasure(cells));
  const codes = new Set(erasures.map(({ cells }) => cells.participant_code));
  if ([...codes].some((code) => !recordsOf(code).every(isErasure))) {
    recordTable.keepOnly(({ cells }) => isErasure(cells) || !codes.has(cells.participant_code));
    remove("summaries", "all");
  }
  if ([...codes].some((code) => contactTable.all().has(code))) contactTable.keepOnly(({ code }) => !codes.has(code));
  for (const { id, code } of readAll("drafts")) if (codes.has(code)) remove("drafts", id);
}
