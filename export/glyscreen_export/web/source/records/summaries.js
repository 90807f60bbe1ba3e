// What a list shows of each person.

import { ACTIONS } from "../../../javascript/source/model.js";
import { isErasure, lastOf } from "../history/cells.js";
import { today } from "../history/clock.js";
import { foldVisits, listedAfter } from "../history/fold.js";
import { entriesByCode } from "./kept.js";

const summaries = new Map();

// Someone whose every visit was withdrawn has no `action`.
function summaryOf(entries) {
  const last = lastOf(foldVisits(entries.map(({ cells }) => cells)));
  const { participant_code, village, household } = last?.record ?? lastOf(entries).cells;
  return {
    code: participant_code,
    village,
    household,
    order: lastOf(entries).order,
    age: last?.answers.age,
    sex: last?.answers.sex,
    outcome: last?.record.clinic_outcome,
    action: ACTIONS[last?.outputs.action],
    need: last && listedAfter(last),
  };
}

export function everyone() {
  const day = today();
  const people = [...entriesByCode()].filter(([, entries]) => !entries.some(({ cells }) => isErasure(cells)));
  return people.map(([code, entries]) => {
    // Records never change, so a summary holds for as long as their ids and the day do.
    const basis = `${day} ${entries.map(({ cells }) => cells.record_id)}`;
    if (summaries.get(code)?.basis !== basis) summaries.set(code, { basis, summary: summaryOf(entries) });
    return summaries.get(code).summary;
  });
}
