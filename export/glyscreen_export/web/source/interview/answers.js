// A draft as a record: which questions the traced flow asks, and what is wrong with the answers by the model's checks.

import { UNKNOWN } from "../../../javascript/source/model.js";
import { correction, newVisit } from "../history/additions.js";
import { filled } from "../history/cells.js";
import { FIELDS, cellOf, codeOf } from "../history/coding.js";
import { decideAt, foldWith } from "../history/fold.js";
import { keptRecord, recordsOf } from "../records/kept.js";
import { preferences } from "../records/preferences.js";
import { CROSS_CHECKS, GLUCOSE_UNITS, QUESTIONS, READING_FIELDS, RECORD_COLUMNS } from "../shared.js";
import { REPLIES, REQUIRED, YES_NO } from "../shared.js";
import { runFlow } from "../traced.js";

// The boxes that these would open are always drawn, and may be left empty. That saves two taps.
export const ASSUMED_REPLIES = { has_reading: "yes", has_other_tests: "yes" };

const columnOf = (question, unit, isFasting) => READING_FIELDS[question]?.[unit][Number(isFasting)] ?? question;
export const fieldOf = ({ unit }, question, isFasting = false) => FIELDS.get(columnOf(question, unit, isFasting));

// A record as it was `typed`, with the `unit` of its readings and the `columns` that hold those answers.
export function asTyped(record) {
  const holding = (question, unit) => [true, false].map((it) => columnOf(question, unit, it)).find((it) => record[it]);
  const hasReadingsIn = (unit) => Object.keys(READING_FIELDS).some((question) => holding(question, unit));
  const unit = Object.keys(GLUCOSE_UNITS).find(hasReadingsIn) ?? preferences().unit;
  const columns = filled(Object.fromEntries(QUESTIONS.map((question) => [question, holding(question, unit)])));
  const typed = Object.fromEntries(Object.entries(columns).map(([question, column]) => [question, record[column]]));
  if (typed.meter) typed.eaten = columns.meter === columnOf("meter", unit, true) ? "no" : "yes";
  return { typed, unit, columns: Object.values(columns) };
}

function blankRecord({ id, code, kind, village, typed }, old) {
  const { device, worker } = preferences();
  const household = typed.household?.trim();
  if (old) {
    const emptied = Object.fromEntries(asTyped(old).columns.map((column) => [column, ""]));
    return correction(recordsOf(code), old, { ...emptied, household }, worker);
  }
  const identity = { participant_code: code, consent: "yes", worker, village, household }; // nothing is kept without it
  return newVisit(recordsOf(code), { record_id: id, ...identity, visit: kind, device });
}

// Each answer in turn, if the flow asks for it. What was typed under a question that no longer applies is left out.
function followFlow({ typed, unit, draw }, blank, place, alsoAsked = []) {
  const record = { ...blank };
  const reply = Object.fromEntries(Object.keys(REPLIES).map((question) => [question, UNKNOWN]));
  function soFar() {
    const visit = decideAt(record, place);
    return { ...visit, flow: runFlow({ ...visit.inputs, guide: visit.decision.guide, reply, draw }) };
  }
  const asked = new Set();
  let visit = soFar();
  for (const question of QUESTIONS) {
    if (!visit.flow.ask[question] && !alsoAsked.includes(question)) continue;
    asked.add(question);
    const text = ASSUMED_REPLIES[question] ?? typed[question];
    if (!text) continue;
    const column = columnOf(question, unit, visit.flow.fasting);
    const field = question in REPLIES ? YES_NO : FIELDS.get(column);
    const cell = field ? cellOf(field, text) : text;
    if (question in REPLIES) reply[question] = codeOf(YES_NO, text);
    if (cell && (FIELDS.has(column) || RECORD_COLUMNS.includes(column))) record[column] = cell;
    visit = soFar();
  }
  return { ...visit, asked };
}

// What `decideAt` gives for the draft's record, with the `flow` and the questions that are `asked`.
export function visitSoFar(draft) {
  const old = keptRecord(draft.id);
  const blank = blankRecord(draft, old);
  const place = foldWith(recordsOf(draft.code), blank).inputs;
  if (!old) return followFlow(draft, blank, place);
  // The history before a visit may have changed since. Correcting the visit must not then drop an answer unseen.
  const before = asTyped(old);
  const { asked } = followFlow({ ...draft, ...before }, blank, place);
  const unasked = Object.keys(before.typed).filter((question) => !asked.has(question));
  return followFlow(draft, blank, place, unasked);
}

// The key of the wording for what is wrong with one answer, if anything is.
export function complaintAbout(draft, question, { flow, decision }) {
  const { typed } = draft;
  const field = fieldOf(draft, question, flow.fasting);
  if (["household", "clinic_outcome"].includes(question)) return undefined;
  if (question === "eaten" && !typed.meter?.trim()) return undefined;
  // "Don't know" is an answer, but a safety question that was scrolled past is not.
  if (!field?.unit) return typed[question] ? undefined : "check.required";
  const value = codeOf(field, typed[question]);
  if (value === UNKNOWN) {
    return REQUIRED.includes(question) || draft.repeat?.questions.includes(question) ? "check.required" : undefined;
  }
  if (!decision.problem[field.name]) return undefined;
  if (!(value >= field.low && value <= field.high)) return field.kind === "glucose" ? "check.glucose" : "check.range";
  return CROSS_CHECKS[question]?.[1]; // a pair that does not fit is reported once, under its second answer
}
