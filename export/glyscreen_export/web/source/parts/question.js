// The control for one question of a draft.

import { languages } from "../catalogues.js";
import { wordsIn } from "../history/cells.js";
import { READINGS, fieldOf, unitQuestion } from "../interview/readings.js";
import { preferences, say } from "../records/preferences.js";
import { CLINIC_OUTCOMES, GLUCOSE_UNITS, MEAL_HOURS, REPLIES, RIVAL_OUTCOMES } from "../shared.js";
import { choiceControl, textControl, ticksControl } from "./controls.js";

const choiceLabels = (values) => values.map((value) => [value, say(`choice.${value}`)]);
const YES_NO_UNKNOWN = ["yes", "no", "unknown"];

export function outcomeControl(cell, onAnswer) {
  return ticksControl({
    name: "clinic_outcome",
    label: say("record.clinic_outcome"),
    hint: say("app.tick_all"),
    options: Object.fromEntries(choiceLabels(CLINIC_OUTCOMES)),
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
  if (name === "eaten") {
    const taps = Object.entries(MEAL_HOURS).map(([tap, hours]) => [String(hours), say(`choice.${tap}`)]);
    const options = [...taps, ...choiceLabels(["unknown"])];
    return choiceControl({
      ...common,
      label: say("question.hours_since_meal"),
      hint: say("hint.hours_since_meal"),
      options,
    });
  }
  if (READINGS.map(unitQuestion).includes(name)) {
    const options = Object.keys(GLUCOSE_UNITS).map((unit) => [unit, say(`glucose.as_${unit}`)]);
    return choiceControl({ ...common, label: say("glucose.which_unit"), options });
  }
  if (name in REPLIES) return choose(say(REPLIES[name]), YES_NO_UNKNOWN);
  if (name === "household") {
    const label = `${say("record.household")} (${say("app.optional")})`;
    return textControl({ ...common, label, hint: say("form.no_names") });
  }
  const { kind, unit, choices, name: column } = fieldOf(draft.typed, name);
  const label = name === "meter" ? say("app.glucose", { unit }) : say(`question.${column}`);
  const hint = languages[preferences().language].texts[`hint.${name}`];
  if (!unit) return choose(label, kind === "choice" ? choices : YES_NO_UNKNOWN, hint);
  const shortcuts = kind === "glucose" ? { LO: say("glucose.lo"), HI: say("glucose.hi") } : {};
  return textControl({ ...common, label, hint, shortcuts, numeric: true });
}
