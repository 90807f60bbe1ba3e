// A person's latest result, what they still need, and what can be done next for them.

import { explain } from "../../../javascript/source/explain.js";
import { model } from "../../../javascript/source/model.js";
import { raised } from "../../../javascript/source/screen.js";
import { inWords } from "../../../javascript/source/wording.js";
import { hasAnswers, lastOf } from "../history/cells.js";
import { now } from "../history/clock.js";
import { foldVisits, inFieldOrder, listedAfter, needsAfter, shownAfter } from "../history/fold.js";
import { withdrawnVisits } from "../history/versions.js";
import { changeAnswers, screenAgain, startFollowUp, startRepeat } from "../interview/draft.js";
import { button, element, replacePage } from "../parts/dom.js";
import { carriedFacts, facts, measuredFacts, outcomeInWords, visitFacts } from "../parts/facts.js";
import { icon } from "../parts/icons.js";
import { actionCard, needInWords, notice, titledList } from "../parts/result.js";
import { erasePerson, interviewOf, isErased, recordsOf } from "../records/kept.js";
import { dateInWords, say } from "../records/preferences.js";
import { REFERRALS, REPEATS } from "../shared.js";

// They are for the day of the visit. A repeat replaces its reading, so it is offered once.
function firstSteps(record, steps) {
  const isToday = record.recorded_at.slice(0, 10) === now().slice(0, 10);
  const isLeft = (step) => isToday && !interviewOf(record)?.repeated.includes(step);
  const lines = steps
    .filter(isLeft)
    .map((step) => [
      element("p", {}, say(`first.${step}`)),
      step in REPEATS && button("", () => startRepeat(record, step), say("app.enter_repeat")),
      step === "clinic_if_still_low" && button("", () => startFollowUp(record), say("app.add_glucose")),
    ]);
  return lines.length > 0 && notice(element("h2", {}, say("heading.first")), lines);
}

function riskSection({ risk, factors, next }, band) {
  const line = (heading, text) => text && element("p", {}, `${say(heading)}: `, text);
  return element(
    "section",
    { class: "risk", hidden: !risk && !next },
    line("heading.risk", risk && element("b", { class: `band ${band}` }, risk)),
    line("heading.factors", factors && element("b", {}, factors)),
    line("heading.next", next && element("b", {}, next)),
  );
}

// The model can explain only its own decision on a screening.
function explanationOf({ record, answers, decision, outputs }) {
  const isItsOwn = record.visit === "screening" && decision.action === outputs.action;
  return isItsOwn ? explain(inFieldOrder(answers), decision) : { risk_factors: [], next_measurement: null };
}

function resultSections(visit, isReferred) {
  const { record, outputs } = visit;
  const result = { ...shownAfter(visit), ...explanationOf(visit) };
  const words = inWords(result, say);
  const needs = needsAfter(visit);
  const awaitsTest = needs[0]?.name === "test";
  const why = [...(isReferred && raised(outputs.earlier).length ? [say("app.clinic_still_due")] : []), ...words.why];
  const isAudited = awaitsTest && outputs.state.why.audit_selected && !outputs.reason.audit_selected;
  return [
    record.clinic_outcome &&
      notice(element("h2", {}, say("record.clinic_outcome")), element("p", {}, outcomeInWords(record.clinic_outcome))),
    firstSteps(record, result.first_steps),
    actionCard(result.action),
    isAudited && notice(say("audit.selected")),
    titledList("heading.why", why.length ? why : [say("no_reason")]),
    titledList("heading.problems", words.problems),
    titledList("heading.advice", [...words.advice, ...(awaitsTest ? [say("glucose.later")] : [])]),
    titledList("heading.need", needs.map(needInWords), "needs"),
    // Another model's risk may contradict the action that stands.
    record.seen_model === model.version && riskSection(words, result.band),
  ];
}

function codeCard(code) {
  return element(
    "section",
    { class: "code-card" },
    element("h2", {}, say("record.participant_code")),
    element("p", { class: "code" }, code),
    element("p", { class: "hint" }, say("form.give_code")),
    element("p", { class: "saved" }, icon("saved"), say("app.saved")),
  );
}

function visitRow(record, status) {
  const lines = [element("b", {}, dateInWords(record.recorded_at)), element("span", {}, status)];
  const href = `#visit/${record.participant_code}/${record.record_id}`;
  return element("li", {}, element("a", { href }, element("span", { class: "lines" }, lines)));
}

function visitInWords(record) {
  const isBareFinding = record.clinic_outcome && !hasAnswers(record);
  const parts = [!isBareFinding && say(`choice.${record.visit}`), outcomeInWords(record.clinic_outcome)];
  return parts.filter(Boolean).join(" · ");
}

function visitList(visits, records) {
  return element(
    "ul",
    { class: "people visits" },
    visits.map(({ record }) => visitRow(record, visitInWords(record))),
    withdrawnVisits(records).map((record) => visitRow(record, `${say("app.withdrawn")}: ${visitInWords(record)}`)),
  );
}

const folded = (title, open, ...content) => element("details", { open }, element("summary", {}, say(title)), content);

export function personPage(code) {
  const records = recordsOf(code);
  if (!records.length || isErased(code)) return undefined;
  const visits = foldVisits(records);
  const last = lastOf(visits);
  const record = last?.record ?? lastOf(records);
  const measured = lastOf(visits.filter((visit) => hasAnswers(visit.record)));
  const need = last && listedAfter(last)?.name;
  const isReferred = REFERRALS.includes(need);
  const again = button("", () => screenAgain(record), say("app.screen_again"));
  function erase() {
    if (!confirm(say("app.confirm_erase", { code }))) return;
    erasePerson(code);
    replacePage("#");
  }
  return {
    title: element("span", { class: "code" }, code),
    followsRecords: true,
    content: [
      last && resultSections(last, isReferred),
      codeCard(code),
      isReferred && button("", `#slip/${code}`, icon("print"), say("app.slip")),
      need === "rescreen" && again,
      last && button("", () => startFollowUp(record), icon("test"), say("choice.follow_up")),
      last && button("", `#outcome/${code}`, icon("refer"), say("app.add_outcome")),
      last && last === measured && button("", () => changeAnswers(record), icon("invalid"), say("app.change_answers")),
      measured &&
        folded(
          "app.answers",
          false,
          facts([...visitFacts(measured.record), ...carriedFacts(measured), ...measuredFacts(measured.record)]),
        ),
      folded(
        "app.visits",
        !last,
        visitList(visits, records),
        need !== "rescreen" && again,
        button("danger", erase, say("app.erase")),
      ),
      element("p", { class: "small-print" }, say("disclaimer")),
    ],
    footer: button("primary", "#", say("app.done")),
  };
}
