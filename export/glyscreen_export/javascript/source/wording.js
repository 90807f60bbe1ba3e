// Put a result into words.

import { languages } from "./catalogues.js";
import { OPEN_ACTIONS, SAID_BY, model } from "./model.js";

export const DEFAULT_LANGUAGE = Object.keys(languages)[0];

// A function from a key, and the values of its {placeholders}, to the text.
export function speaker(language) {
  const { texts } = languages[language];
  return (key, values = {}) => texts[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function worthSaying(reasons) {
  return reasons.filter((code) => !(SAID_BY[code] ?? []).some((graver) => reasons.includes(graver)));
}

// Each part of a result in words: a list, or one text that is empty where the part does not apply.
export function inWords(result, say, calibrated = model.settings.locally_calibrated) {
  const each = (group, codes) => codes.map((code) => say(`${group}.${code}`));
  // Beside an urgent result or a referral, "low" would read as leave to stay at home.
  const showsRisk = result.band !== null && OPEN_ACTIONS.includes(result.action);
  const percent = showsRisk && calibrated ? ` (${(100 * result.risk).toFixed(1)}%)` : "";
  return {
    first: each("first", result.first_steps),
    action: say(`action.${result.action}`),
    why: each("reason", worthSaying(result.reasons)),
    problems: each("question", result.problems),
    advice: each("advice", result.advice),
    risk: showsRisk ? say(`band.${result.band}`) + percent : "",
    factors: showsRisk ? each("factor", result.risk_factors).join(", ") : "",
    next: result.next_measurement ? say(`measurement.${result.next_measurement}`) : "",
  };
}

// A phone's language that we lack must not keep a result from being shown.
function closestLanguage(tag) {
  const comparable = (code) => `${code}-`.toLowerCase().replace(/_/g, "-");
  const fitting = Object.keys(languages).filter((code) => comparable(tag).startsWith(comparable(code)));
  return fitting.sort((one, other) => other.length - one.length)[0] ?? DEFAULT_LANGUAGE;
}

export function describe(result, tag) {
  const language = closestLanguage(tag);
  const say = speaker(language);
  const words = inWords(result, say);
  const heading = (part) => `${say(`heading.${part}`)}:`;
  const list = (part) => (words[part].length ? [heading(part), ...words[part].map((text) => `  - ${text}`)] : []);
  const line = (part) => (words[part] ? [`${heading(part)} ${words[part]}`] : []);
  const actionName = result.action.toUpperCase().replace("_", " ");
  return [
    ...list("first"),
    language === "en" ? `${actionName}: ${words.action}` : words.action.toUpperCase(),
    ...(words.why.length ? list("why") : [`${heading("why")} ${say("no_reason")}`]),
    ...["problems", "advice"].flatMap(list),
    ...["risk", "factors", "next"].flatMap(line),
    ...(languages[language].machine_translated ? [`(${say("machine_translated")})`] : []),
  ];
}
