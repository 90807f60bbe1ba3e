// A visit's details and answers, as pairs of a label and a value.

import { UNKNOWN, model } from "../../../javascript/source/model.js";
import { wordsIn } from "../history/cells.js";
import { FIELDS, textOf } from "../history/coding.js";
import { dateInWords, say } from "../records/preferences.js";
import { CARRIED, REPLIES, YES_NO } from "../shared.js";
import { element } from "./dom.js";

export function facts(pairs) {
  const row = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", { class: "facts" }, pairs.filter(([, value]) => value).map(row));
}

export const outcomeInWords = (cell) =>
  wordsIn(cell)
    .map((outcome) => say(`choice.${outcome}`))
    .join(", ");

const timeInWords = (time) => time && `${dateInWords(time)}, ${time.slice(11, 16)}`;

export const visitFacts = (record) => [
  [say("record.recorded_at"), timeInWords(record.recorded_at)],
  ...["worker", "village", "household"].map((name) => [say(`record.${name}`), record[name]]),
  [say("app.corrected"), [timeInWords(record.corrected_at), record.corrected_by].filter(Boolean).join(" · ")],
];

const isWord = (field, text) => (field.kind === "yes_no" ? ["no", "yes"] : field.choices).includes(text);
const cellInWords = (field, text) => (isWord(field, text) ? say(`choice.${text}`) : text);
const answerFact = (field, text) => [say(`question.${field.name}`), cellInWords(field, text)];

// A coded answer, or nothing if it is unknown or unreadable. An age advances between visits, and is in whole years.
export function codeInWords(name, code = UNKNOWN) {
  const field = FIELDS.get(name);
  return code >= 0 ? cellInWords(field, textOf(field, name === "age" ? Math.floor(code) : code)) : undefined;
}

// What was known of the person at a folded visit, whenever it was entered.
export const carriedFacts = ({ record, answers }) =>
  CARRIED.map((name) => [say(`question.${name}`), codeInWords(name, answers[name]) ?? record[name]]);

export const measuredFacts = (record) =>
  model.fields.filter(({ name }) => !CARRIED.includes(name)).map((field) => answerFact(field, record[field.name]));

export const enteredFacts = (record) => [
  [say(REPLIES.sent_to_clinic), cellInWords(YES_NO, record.sent_to_clinic)],
  [say("record.clinic_outcome"), outcomeInWords(record.clinic_outcome)],
  ...model.fields.map((field) => answerFact(field, record[field.name])),
];
