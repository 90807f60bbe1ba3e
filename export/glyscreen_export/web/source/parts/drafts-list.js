// Visits that were begun and not finished.

import { visitSoFar } from "../interview/answers.js";
import { addressOf, dropDraft } from "../interview/draft.js";
import { READINGS, isInDoubt } from "../interview/readings.js";
import { redraw } from "../navigation.js";
import { say } from "../records/preferences.js";
import { button, element } from "./dom.js";
import { whoIs } from "./people-list.js";

function draftRow(draft) {
  const { code, typed } = draft;
  function discard() {
    if (!confirm(say("app.confirm_discard"))) return;
    dropDraft(draft);
    redraw();
  }
  const lines = [
    element("b", { class: "code" }, code),
    element("span", { class: "hint" }, whoIs(visitSoFar(draft).answers, typed.household, typed.contact_name)),
    READINGS.some((name) => isInDoubt(typed, name)) &&
      element("strong", { class: "overdue" }, say("app.unit_in_doubt")),
  ];
  const link = element("a", { href: addressOf(draft) }, element("span", { class: "lines" }, lines));
  return element("li", {}, link, button("quiet", discard, say("app.discard")));
}

export const draftsList = (drafts) =>
  drafts.length > 0 && [
    element("h2", {}, say("app.unfinished")),
    element("ul", { class: "people drafts" }, drafts.map(draftRow)),
  ];
