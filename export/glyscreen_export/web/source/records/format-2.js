// Bring up to date what format 2 stored. Its drafts had one unit for all readings, and a yes or no for `eaten`.

import { fixUnits } from "../interview/readings.js";
import { MEAL_HOURS } from "../shared.js";
import { keptRecord } from "./kept.js";
import { readAll, write } from "./store.js";

function draftFromFormat2({ unit, ...draft }) {
  const typed = { ...draft.typed };
  if (typed.eaten) typed.eaten = typed.eaten === "no" ? String(MEAL_HOURS.over_8) : "unknown";
  if (keptRecord(draft.id) || draft.passed.includes("glucose")) fixUnits(typed, unit);
  return { ...draft, typed };
}

export function migrateFormat2() {
  for (const draft of readAll("drafts").filter(({ unit }) => unit)) write("drafts", draft.id, draftFromFormat2(draft));
}
