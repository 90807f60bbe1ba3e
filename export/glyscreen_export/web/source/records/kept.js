// The records on this device, by person. Each is stored once, as its `cells`, and never changed.
// Beside them lie its `order` on this device, since a phone's clock may be wrong, and how far its `interview` got.

import { erasure } from "../history/additions.js";
import { isErasure, wordsIn } from "../history/cells.js";
import { preferences } from "./preferences.js";
import { RECORD_FORMAT, changeCount, read, readAll, remove, write } from "./store.js";

let index;

// Each code's entries, oldest first, with people in the order that they first came.
export function entriesByCode() {
  if (index?.at !== changeCount("records")) {
    const people = new Map();
    for (const entry of readAll("records").sort((one, other) => one.order - other.order)) {
      const code = entry.cells.participant_code;
      people.set(code, [...(people.get(code) ?? []), entry]);
    }
    index = { at: changeCount("records"), people };
  }
  return index.people;
}

export const recordsOf = (code) => (entriesByCode().get(code) ?? []).map(({ cells }) => cells);
export const isErased = (code) => recordsOf(code).some(isErasure);
export const keptRecord = (id) => read("records", id)?.cells;
export const interviewOf = ({ record_id }) => read("records", record_id).interview;

export function keepRecord(cells, interview) {
  if (isErased(cells.participant_code)) return;
  const order = 1 + readAll("records").reduce((highest, entry) => Math.max(highest, entry.order), 0);
  write("records", cells.record_id, { format: RECORD_FORMAT, cells, order, interview });
  // An unfinished correction of a replaced record would bring its old answers back.
  for (const id of wordsIn(cells.replaces)) remove("drafts", id);
}

// Also after each reading of storage, since another tab may have saved something before it heard of the erasure.
export function removeErased() {
  for (const entries of entriesByCode().values()) {
    if (!entries.some(({ cells }) => isErasure(cells))) continue;
    for (const { cells } of entries) if (!isErasure(cells)) remove("records", cells.record_id);
  }
  for (const { id, code } of readAll("drafts")) if (isErased(code)) remove("drafts", id);
}

export function erasePerson(code) {
  keepRecord(erasure(code, preferences().device));
  removeErased();
}
