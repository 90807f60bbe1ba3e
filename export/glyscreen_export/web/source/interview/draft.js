// A visit in progress. `typed` holds each question's text. Its `id` is that of the record to be made or corrected.

import { screen } from "../../../javascript/source/screen.js";
import { newRecordId } from "../history/additions.js";
import { codeOf } from "../history/coding.js";
import { newCode, randomShare } from "../records/codes.js";
import { interviewOf, isErased } from "../records/kept.js";
import { preferences } from "../records/preferences.js";
import { RECORD_FORMAT, read, remove, write } from "../records/store.js";
import { READING_FIELDS, REPEATS, REPLIES } from "../shared.js";
import { asTyped, visitSoFar } from "./answers.js";
import { fieldOf, unitQuestion } from "./readings.js";
import { STEPS, isUrgent, questionsOn } from "./steps.js";

let current; // not stored until there is consent and something has been entered

export function findDraft(id) {
  const draft = read("drafts", id) ?? (current?.id === id ? current : undefined);
  if (!draft || isErased(draft.code)) return undefined;
  current = JSON.parse(JSON.stringify(draft));
  return current;
}

export function keepDraft(draft) {
  if (draft.typed.consent === "yes" && !isErased(draft.code)) write("drafts", draft.id, draft);
  else remove("drafts", draft.id);
}

export function dropDraft(draft) {
  remove("drafts", draft.id);
  current = undefined;
}

// What is urgent before anything is typed must not end the questions.
function openDraft(draft) {
  current = { urgentShown: isUrgent(visitSoFar(draft)), ...draft };
  location.hash = `form/${draft.id}`;
}

function blankDraft(kind, code) {
  const { village } = preferences();
  const progress = { typed: {}, passed: [], repeated: [], step: STEPS[0] };
  // The audit's draw is made here, once, so that changing an answer cannot draw again.
  return { format: RECORD_FORMAT, id: newRecordId(), kind, code, village, draw: randomShare(), ...progress };
}

function draftAfter(kind, { participant_code, village, household }, typed = {}) {
  return { ...blankDraft(kind, participant_code), village, typed: { household, ...typed } };
}

export const startScreening = () => openDraft(blankDraft("screening", newCode()));
export const startUnseenFollowUp = (code) => openDraft(blankDraft("follow_up", code));
export const screenAgain = (record) => openDraft(draftAfter("screening", record));
export const startFollowUp = (record) => openDraft(draftAfter("follow_up", record, { consent: "yes" }));

function draftCorrecting(record) {
  const { typed } = asTyped(record);
  const blank = draftAfter(record.visit, record, { consent: "yes", ...typed });
  const draft = { ...blank, id: record.record_id, ...interviewOf(record) };
  // A record does not hold "Don't know", but no screen is passed with one of these unanswered.
  const { asked } = visitSoFar(draft);
  for (const question of draft.passed.flatMap(questionsOn)) {
    const isTapped = fieldOf(typed, question)?.kind === "yes_no" || question in REPLIES;
    if (isTapped && asked.has(question) && !typed[question]) draft.typed[question] = "unknown";
  }
  return draft;
}

export function changeAnswers(record) {
  remove("drafts", record.record_id);
  openDraft({ ...draftCorrecting(record), passed: [] });
}

// The saved visit stands until the repeat has been entered.
export function startRepeat(record, step) {
  const draft = draftCorrecting(record);
  function callsForRepeat(question) {
    const field = fieldOf(draft.typed, question);
    return screen({ [field.name]: codeOf(field, draft.typed[question]) }).first_steps.includes(step);
  }
  const questions = REPEATS[step].filter((question) => !(question in READING_FIELDS) || callsForRepeat(question));
  for (const question of [...questions, ...questions.map(unitQuestion)]) delete draft.typed[question];
  remove("drafts", draft.id);
  openDraft({ ...draft, step: "repeat", repeat: { step, questions }, urgentShown: false });
}
