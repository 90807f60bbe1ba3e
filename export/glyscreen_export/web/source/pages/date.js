// Have the worker confirm today's date, or give the right one.

import { dayOf, now, today } from "../history/clock.js";
import { redraw } from "../navigation.js";
import { textControl } from "../parts/controls.js";
import { button, element } from "../parts/dom.js";
import { settle } from "../parts/frame.js";
import { notice } from "../parts/result.js";
import { confirmDate, laterRecord } from "../records/calendar.js";
import { dayInWords, say } from "../records/preferences.js";
import { UNDATED } from "../shared.js";

export function datePage() {
  const later = laterRecord();
  let typed = now().slice(0, 10);
  const box = textControl({
    name: "today",
    label: say("app.right_date"),
    type: "date",
    value: typed,
    onAnswer: (text) => (typed = text),
  });
  const correcting = element("div", { hidden: true }, box.node);
  const yes = button("primary", save, say("choice.yes"));
  const no = button("", correct, say("choice.no"));
  function correct() {
    no.hidden = true;
    correcting.hidden = false;
    yes.textContent = say("app.save");
    settle();
  }
  function save() {
    if (!correcting.hidden && dayOf(typed) === UNDATED) return box.complain(say("app.check_date"));
    confirmDate(correcting.hidden ? today() : dayOf(typed));
    settle();
    return redraw();
  }
  return {
    title: say("app.date"),
    followsRecords: true,
    content: [
      element("h2", {}, say("app.is_today")),
      element("p", { class: "today" }, dayInWords(today())),
      later.day !== UNDATED && notice(say("app.later_record", { code: later.code, date: dayInWords(later.day) })),
      correcting,
    ],
    footer: [no, yes],
  };
}
