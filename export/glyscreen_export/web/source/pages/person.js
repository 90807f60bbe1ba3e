// A person's latest result, what can be done next for them, and their visits.

import { isMeasured, lastOf } from "../history/cells.js";
import { today } from "../history/clock.js";
import { foldVisits, listedNeed, needsAfter } from "../history/fold.js";
import { placeOf } from "../history/place.js";
import { openReferral } from "../history/referral.js";
import { changeAnswers, draftsOf, screenAgain, startFollowUp } from "../interview/draft.js";
import { backToList, replacePage } from "../navigation.js";
import { button, element, hint, smallPrint } from "../parts/dom.js";
import { draftsList } from "../parts/drafts-list.js";
import { icon } from "../parts/icons.js";
import { whoIs } from "../parts/people-list.js";
import { timeline } from "../parts/timeline.js";
import { visitResult } from "../parts/visit-result.js";
import { contactOf } from "../records/contacts.js";
import { erasePerson, isErased, recordsOf } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { digitsIn } from "../records/search.js";
import { PROGRAMME } from "../shared.js";

function codeCard(code) {
  return element(
    "section",
    { class: "code-card" },
    element("h2", {}, say("record.participant_code")),
    element("p", { class: "code" }, code),
    hint(say("form.give_code")),
    element("p", { class: "saved" }, icon("saved"), say("app.saved")),
  );
}

function contactButtons(code) {
  const { contact_name, contact_phone } = contactOf(code);
  const number = contact_phone && `tel:${contact_phone[0] === "+" ? "+" : ""}${digitsIn(contact_phone)}`;
  return [
    number && button("", number, say("app.call", { number: contact_phone })),
    Boolean(PROGRAMME.keep_contacts || contact_name || contact_phone) &&
      button("", `#contact/${code}`, say("app.contact")),
  ];
}

export function personPage(view, code) {
  const records = recordsOf(code);
  if (!records.length || isErased(code)) return undefined;
  const visits = foldVisits(records);
  const last = lastOf(visits);
  const record = last?.record ?? lastOf(records);
  const referral = openReferral(visits);
  const isDueAgain = last && listedNeed(needsAfter(last), today())?.name === "rescreen";
  const again = button("", () => screenAgain(record), say("app.screen_again"));
  const { village, household } = placeOf(visits, records);
  const who = whoIs(last?.answers ?? {}, village, household);
  function erase() {
    if (!confirm(say("app.confirm_erase", { code }))) return;
    erasePerson(code);
    replacePage("#");
  }
  return {
    title: element("span", { class: "code" }, code),
    followsRecords: true,
    content: [
      element("p", { class: "who" }, element("b", {}, contactOf(code).contact_name), " ", who),
      last && visitResult(last, referral),
      codeCard(code),
      draftsList(draftsOf(code)),
      referral && button("", `#slip/${code}`, icon("print"), say("app.slip")),
      isDueAgain && again,
      last && button("", () => startFollowUp(record), icon("test"), say("choice.follow_up")),
      last && button("", `#outcome/${code}`, icon("refer"), say("app.add_outcome")),
      last && isMeasured(record) && button("", () => changeAnswers(record), icon("invalid"), say("app.change_answers")),
      contactButtons(code),
      element("h2", {}, say("app.visits")),
      timeline(visits, records),
      !isDueAgain && again,
      button("danger", erase, say("app.erase")),
      smallPrint(say("disclaimer")),
    ],
    footer: button("primary", backToList, say("app.done")),
  };
}
