// The control for one question of a draft.

import { languages } from "../catalogues.js";
import { wordsIn } from "../history/cells.js";
import { fieldOf } from "../interview/answers.js";
import { preferences, say } from "../records/preferences.js";
import { CLINIC_OUTCOMES, REPLIES, RIVAL_OUTCOMES } from "../shared.js";
import { choiceControl, textControl, ticksControl } from "./controls.js";

const choiceLabels = (values) => Object.fromEntries(values.map((value) => [value, say(`choice.${value}`)]));
const YES_NO_UNKNOWN = ["yes", "no", "unknown"];

export function outcomeControl(cell, onAnswer) {
  return ticksControl({
    name: "clinic_outcome",
    label: say("record.clinic_outcome"),
    hint: say("app.tick_all"),
    options: choiceLabels(CLINIC_OUTCOMES),
    rivals: RIVAL_OUTCOMES,
    values: wordsIn(cell),
    onAnswer: (values) => onAnswer(values.join(" ")),
  });
}

export function questionControl(draft, name, onAnswer) {
  const common = { name, onAnswer, value: draft.typed[name] };
  const choose = (label, values, hint) => choiceControl({ ...common, label, hint, options: choiceLabels(values) });
  if (name === "consent") return choose(say("record.consent"), ["yes", "no"]);
  if (name === "clinic_outcome") return outcomeControl(common.value, onAnswer);
  if (name in REPLIES) return choose(say(REPLIES[name]), YES_NO_UNKNOWN);
  if (name === "household") {
    const label = `${say("record.household")} (${say("app.optional")})`;
    return textControl({ ...common, label, hint: say("form.no_names") });
  }
  const { kind, unit, choices, name: column } = fieldOf(draft, name);
  const label = name === "meter" ? say("app.glucose", { unit }) : say(`question.${column}`);
  const hint = languages[preferences().language].texts[`hint.${name}`];
  if (!unit) return choose(label, kind === "choice" ? choices : YES_NO_UNKNOWN, hint);
  const shortcuts = kind === "glucose" ? { LO: say("glucose.lo"), HI: say("glucose.hi") } : {};
  return textControl({ ...common, label, hint, shortcuts, numeric: true });
}
