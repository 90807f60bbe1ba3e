// Record what the clinic found, or correct the record `id` that says so. The code may be one from another device.

import { correction, newVisit } from "../history/additions.js";
import { lastOf } from "../history/cells.js";
import { foldVisits } from "../history/fold.js";
import { placeOf } from "../history/place.js";
import { goBack, replacePage } from "../navigation.js";
import { button, element } from "../parts/dom.js";
import { outcomeControl } from "../parts/question.js";
import { checkedCode } from "../records/codes.js";
import { isErased, keepRecord, recordsOf } from "../records/kept.js";
import { preferences, say } from "../records/preferences.js";

export function outcomePage(view, code = "", id) {
  const visits = foldVisits(recordsOf(code));
  const old = visits.find(({ record }) => record.record_id === id);
  if (checkedCode(code.replace(/-/g, "")) !== code || isErased(code) || (id && !old)) return undefined;
  let clinic_outcome = old?.record.clinic_outcome;
  const state = old?.inputs.state ?? lastOf(visits)?.outputs.state;
  const { node, complain } = outcomeControl(clinic_outcome, state, (value) => (clinic_outcome = value));
  function save() {
    if (!clinic_outcome) return complain(say("check.required"));
    const { device, worker } = preferences();
    const consent = lastOf(visits)?.record.consent;
    const cells = { participant_code: code, consent, worker, ...placeOf(visits), visit: "follow_up", device };
    const records = recordsOf(code);
    // Not to have gone implies a referral, which a device without the earlier records cannot see.
    const isUnseen = (old ?? lastOf(visits))?.inputs.standing.unseen ?? true;
    const answers = {
      clinic_outcome,
      ...(isUnseen && clinic_outcome === "did_not_attend" && { sent_to_clinic: "yes" }),
    };
    if (!old) keepRecord(newVisit(records, { ...cells, ...answers }));
    else if (clinic_outcome !== old.record.clinic_outcome && !isErased(code)) {
      keepRecord(correction(records, old.record, answers, worker));
    }
    return replacePage(`#person/${code}`);
  }
  return {
    title: say("section.clinic"),
    content: [element("p", { class: "code" }, code), node],
    footer: [button("", goBack, say("app.back")), button("primary", save, say("app.save"))],
  };
}
