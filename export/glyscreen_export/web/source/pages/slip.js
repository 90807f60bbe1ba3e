// The referral slip, to print or to show on the screen. A name goes on it only by hand.

import { model } from "../../../javascript/source/model.js";
import { worthSaying } from "../../../javascript/source/wording.js";
import { hasAnswers, lastOf } from "../history/cells.js";
import { foldVisits, needsAfter, shownAfter } from "../history/fold.js";
import { button, element } from "../parts/dom.js";
import { carriedFacts, facts, measuredFacts, visitFacts } from "../parts/facts.js";
import { icon } from "../parts/icons.js";
import { actionCard, needInWords, titledList } from "../parts/result.js";
import { recordsOf } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { FINDINGS, REFERRALS } from "../shared.js";

const referralIn = (visit) => needsAfter(visit).find(({ name }) => REFERRALS.includes(name));

// The visits that called for the open referral, and the latest with any answers.
function visitsToShow(visits) {
  const since = visits.slice(visits.map((visit) => Boolean(referralIn(visit))).lastIndexOf(false) + 1);
  const latest = lastOf(since.filter(({ record }) => hasAnswers(record)));
  return since.filter((visit) => visit === latest || REFERRALS.some((need) => visit.outputs.opens[need]));
}

export function slipPage(code) {
  const visits = foldVisits(recordsOf(code));
  const last = lastOf(visits);
  const referral = last && referralIn(last);
  if (!referral) return undefined;
  const { action, reasons, problems } = shownAfter(last);
  const notable = (pairs) => facts(pairs.filter(([, value]) => value !== say("choice.no")));
  const shown = visitsToShow(visits);
  const each = (group, codes) => codes.map((name) => say(`${group}.${name}`));
  return {
    title: say("app.slip"),
    content: element(
      "div",
      { class: "slip" },
      element("p", { class: "code" }, code),
      element("p", { class: "by-hand" }, say("app.slip_name")),
      actionCard(action),
      element("p", {}, needInWords(referral)),
      titledList("heading.why", each("reason", worthSaying(reasons))),
      titledList("heading.problems", each("question", problems)),
      element("h2", {}, say("section.person")),
      notable(carriedFacts(lastOf(shown) ?? last)),
      shown.map(({ record }) => [
        element("h2", {}, say("section.visit")),
        notable([...visitFacts(record), ...measuredFacts(record)]),
      ]),
      element("h2", {}, say("record.clinic_outcome")),
      element("p", { class: "hint" }, say("app.slip_return")),
      element(
        "ul",
        { class: "boxes" },
        each("choice", FINDINGS).map((finding) => element("li", {}, finding)),
      ),
      element("p", { class: "small-print" }, `${say("disclaimer")} ${say("app.model", { version: model.version })}`),
    ),
    footer: [button("", `#person/${code}`, say("app.back")), button("primary", print, icon("print"), say("app.print"))],
  };
}
