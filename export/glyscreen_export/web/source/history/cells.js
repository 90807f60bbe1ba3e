// Read a record: an object of text cells, none of them empty. It mirrors the SDK's history/records.py.

import { CLINIC_OUTCOMES, FINDINGS, KINDS, VISITS } from "../shared.js";
import { FIELDS, isAbsent } from "./coding.js";

export const wordsIn = (cell) => cell?.match(/\S+/g) ?? [];
export const lastOf = (list) => list[list.length - 1];

export const cellsWhere = (cells, keeps) =>
  Object.fromEntries(Object.entries(cells).filter(([name, text]) => text && keeps(name)));
export const filled = (cells) => cellsWhere(cells, () => true);

export function kindOf({ visit, age, sex }) {
  if (KINDS.includes(visit)) return visit;
  return isAbsent(age) && isAbsent(sex) ? "follow_up" : "screening";
}

export const isVisit = (record) => VISITS.includes(kindOf(record));
export const isErasure = (record) => record.visit === "erased";

// None if any word is not an outcome: "suspected diabetes" is no finding of diabetes.
export function findingsOf(record) {
  const outcomes = wordsIn(record.clinic_outcome);
  return outcomes.every((word) => CLINIC_OUTCOMES.includes(word)) ? outcomes.filter((it) => FINDINGS.includes(it)) : [];
}

const hasAnswers = (record) => Object.keys(record).some((name) => FIELDS.has(name) && !isAbsent(record[name]));

// Whether it has anything to decide on. A record of a clinic's word alone has not.
export const isMeasured = (record) => kindOf(record) === "screening" || hasAnswers(record);
export const isOutcomeAlone = (record) => Boolean(record.clinic_outcome) && !isMeasured(record);
