// Visits that were begun and not finished.

import { visitSoFar } from "../interview/answers.js";
import { addressOf, dropDraft } from "../interview/draft.js";
import { READINGS, isInDoubt } from "../interview/readings.js";
import { callsForClinic } from "../interview/steps.js";
import { redraw } from "../navigation.js";
import { say } from "../records/preferences.js";
import { button, element } from "./dom.js";
import { whoIs } from "./people-list.js";

function draftRow(draft) {
  const { code, typed } = draft;
  const visit = visitSoFar(draft);
  const hasDoubt = READINGS.some((name) => isInDoubt(typed, name));
  const warning = hasDoubt ? "app.unit_in_doubt" : callsForClinic(visit) && "app.finish_referral";
  function discard() {
    if (!confirm(say("app.confirm_discard"))) return;
    dropDraft(draft);
    redraw();
  }
  const lines = [
    element("b", { class: "code" }, code),
    element("span", { class: "hint" }, whoIs(visit.answers, typed.household, typed.contact_name)),
    warning && element("strong", { class: "overdue" }, say(warning)),
  ];
  const link = element("a", { href: addressOf(draft) }, element("span", { class: "lines" }, lines));
  return element("li", {}, link, button("quiet", discard, say("app.discard")));
}

export const draftsList = (drafts) =>
  drafts.length > 0 && [
    element("h2", {}, say("app.unfinished")),
    element("ul", { class: "people drafts" }, drafts.map(draftRow)),
  ];
