// Which screen of questions comes next, and saving the visit when none does.

import { ACTIONS } from "../../../javascript/source/model.js";
import { withResult } from "../history/additions.js";
import { cellsWhere } from "../history/cells.js";
import { keepRecord, recordsOf } from "../records/kept.js";
import { LINK_COLUMNS, SAMPLING_COLUMNS, SCREENS, SECTIONS } from "../shared.js";
import { ASSUMED_REPLIES, asTyped, visitSoFar } from "./answers.js";

export const STEPS = Object.keys(SCREENS);

export const questionsOn = (step) =>
  SCREENS[step].flatMap((section) => SECTIONS[section]).filter((question) => !(question in ASSUMED_REPLIES));

// The model's own verdict on today, so that a need left open by an earlier visit does not end this one.
export const isUrgent = ({ decision }) => ACTIONS[decision.action] === "urgent";

// Whether it is urgent without the later screens, whose answers a correction has yet to reach.
export function isUrgentSoFar(draft) {
  const later = draft.repeat ? [] : STEPS.slice(STEPS.indexOf(draft.step) + 1).flatMap(questionsOn);
  return isUrgent(visitSoFar({ ...draft, typed: cellsWhere(draft.typed, (question) => !later.includes(question)) }));
}

export const stepsToCome = ({ passed }, { asked }) =>
  STEPS.filter((step) => !passed.includes(step) && questionsOn(step).some((question) => asked.has(question)));

// With the columns that let `adapt` and `report` weigh a screening. One that was cut short had no draw.
function withSampling(draft, visit) {
  const { record, decision, flow } = visit;
  const isCutShort = stepsToCome(draft, visit).some((step) => STEPS.indexOf(step) < STEPS.indexOf("glucose"));
  if (record.visit !== "screening" || (isCutShort && !record.selection_chance)) return record;
  const chance = decision.guide.selection_chance;
  if (chance < 0) return cellsWhere(record, (name) => !SAMPLING_COLUMNS.includes(name));
  const selection_chance = String(Number(chance.toPrecision(6)));
  return { ...record, selection_chance, audit_selected: flow.audit_selected ? "yes" : "no" };
}

function holdsTheSame(one, other) {
  const cell = (record, name) => (name === "hours_since_meal" ? asTyped(record).typed.eaten : record[name]);
  const isSame = (name) => LINK_COLUMNS.includes(name) || cell(one, name) === cell(other, name);
  return Object.keys({ ...one, ...other }).every(isSame);
}

export function saveDraft(draft) {
  const { code, draw, passed, repeated } = draft;
  const record = withResult(recordsOf(code), withSampling(draft, visitSoFar(draft)));
  // A correction of nothing would stand beside one that the office has made. A repeat is kept even if it is the same.
  const old = recordsOf(code).find(({ record_id }) => record_id === record.replaces);
  if (draft.repeat || !old || !holdsTheSame(old, record)) keepRecord(record, { draw, passed, repeated });
}
