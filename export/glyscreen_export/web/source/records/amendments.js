// Correct when or where a record was made, or its clinic, and leave its answers as they are.

import { correction, withResult } from "../history/additions.js";
import { cellsWhere } from "../history/cells.js";
import { foldVisits } from "../history/fold.js";
import { RESULT_COLUMNS } from "../shared.js";
import { interviewOf, keepRecord, recordsOf } from "./kept.js";
import { preferences } from "./preferences.js";

export function amend(old, changes) {
  if (Object.keys(changes).every((name) => changes[name] === (old[name] ?? ""))) return;
  const records = recordsOf(old.participant_code);
  const isRedated = "recorded_at" in changes;
  // Only the date can change a result. Otherwise what the worker saw stands, whichever model is here now.
  const seen = isRedated ? { typed_later: "" } : cellsWhere(old, (name) => RESULT_COLUMNS.includes(name));
  const record = correction(records, old, { ...seen, ...changes }, preferences().worker);
  keepRecord(isRedated ? withResult(records, record) : record, interviewOf(old));
}

// A follow-up copies the place from the visit before it, so a wrong one is mended wherever it was copied.
export function amendDetails(old, { recorded_at, ...place }) {
  for (const { record } of foldVisits(recordsOf(old.participant_code))) {
    const copied = Object.entries(place).filter(([name]) => record[name] === old[name]);
    amend(record, {
      ...Object.fromEntries(copied),
      ...(record.record_id === old.record_id && recorded_at && { recorded_at }),
    });
  }
}
