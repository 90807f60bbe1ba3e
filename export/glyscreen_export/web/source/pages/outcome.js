// Record what the clinic found, or correct the record `id` that says so.

import { correction, newVisit } from "../history/additions.js";
import { lastOf } from "../history/cells.js";
import { foldVisits } from "../history/fold.js";
import { button, element, replacePage } from "../parts/dom.js";
import { outcomeControl } from "../parts/question.js";
import { isErased, keepRecord, recordsOf } from "../records/kept.js";
import { preferences, say } from "../records/preferences.js";

export function outcomePage(code, id) {
  const visits = foldVisits(recordsOf(code)).map(({ record }) => record);
  const old = visits.find(({ record_id }) => record_id === id);
  if (!visits.length || (id && !old)) return undefined;
  let clinic_outcome = old?.clinic_outcome;
  const { node, complain } = outcomeControl(clinic_outcome, (value) => (clinic_outcome = value));
  const leave = () => replacePage(`#person/${code}`);
  function save() {
    if (!clinic_outcome) return complain(say("check.required"));
    const { device, worker } = preferences();
    const { consent, village, household } = lastOf(visits);
    const cells = { participant_code: code, consent, worker, village, household, visit: "follow_up", device };
    const records = recordsOf(code);
    if (isErased(code)) return leave(); // in another tab
    keepRecord(
      old ? correction(records, old, { clinic_outcome }, worker) : newVisit(records, { ...cells, clinic_outcome }),
    );
    return leave();
  }
  return {
    title: say("section.clinic"),
    content: [element("p", { class: "code" }, code), node],
    footer: [button("", leave, say("app.back")), button("primary", save, say("app.save"))],
  };
}
