// Correct the date, the village or the household of the record `id`.

import { dayOf, now, today } from "../history/clock.js";
import { foldVisits } from "../history/fold.js";
import { goBack, replacePage } from "../navigation.js";
import { textControl } from "../parts/controls.js";
import { button, element } from "../parts/dom.js";
import { detailControl } from "../parts/question.js";
import { amendDetails } from "../records/amendments.js";
import { isErased, recordsOf } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { UNDATED } from "../shared.js";

const isoDateOf = (time) => (dayOf(time) === UNDATED ? "" : time.slice(0, 10));

export function detailsPage(view, code, id) {
  const record = foldVisits(recordsOf(code)).find((visit) => visit.record.record_id === id)?.record;
  if (!record) return undefined;
  const oldDate = isoDateOf(record.recorded_at);
  const typed = { date: oldDate, village: record.village ?? "", household: record.household ?? "" };
  const taking = (name) => (text) => (typed[name] = text.trim());
  const dateBox = textControl({
    name: "date",
    label: say("app.date"),
    type: "date",
    value: oldDate,
    onAnswer: taking("date"),
  });
  dateBox.node.querySelector("input").max = now().slice(0, 10);
  function save() {
    const { date, village, household } = typed;
    const isRedated = date !== oldDate;
    if (isRedated && (dayOf(date) === UNDATED || dayOf(date) > today())) return dateBox.complain(say("app.check_date"));
    // The time of day is kept, since it orders the visits of one day.
    const timed = date + (record.recorded_at ?? "").slice(10);
    const recorded_at = isRedated && (isoDateOf(timed) ? timed : date);
    if (!isErased(code)) amendDetails(record, { recorded_at, village, household });
    return replacePage(`#person/${code}`);
  }
  return {
    title: say("app.change_details"),
    content: [
      element("p", { class: "code" }, code),
      dateBox.node,
      ["village", "household"].map((name) => detailControl(name, typed[name], taking(name)).node),
    ],
    footer: [button("", goBack, say("app.back")), button("primary", save, say("app.save"))],
  };
}
