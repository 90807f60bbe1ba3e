// Start a screening, finish one, see who is due, and export.

import { visitSoFar } from "../interview/answers.js";
import { dropDraft, startScreening } from "../interview/draft.js";
import { button, element } from "../parts/dom.js";
import { showPage } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { peopleList, whoIs } from "../parts/people-list.js";
import { exportRecords, unexportedCount } from "../records/csv.js";
import { entriesByCode } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { readAll } from "../records/store.js";
import { everyone } from "../records/summaries.js";

function draftRow(draft) {
  function discard() {
    if (!confirm(say("app.confirm_discard"))) return;
    dropDraft(draft);
    showPage(homePage());
  }
  const who = element("span", { class: "hint" }, whoIs(visitSoFar(draft).answers, draft.typed.household));
  const lines = element("span", { class: "lines" }, element("b", { class: "code" }, draft.code), who);
  return element(
    "li",
    {},
    element("a", { href: `#form/${draft.id}` }, lines),
    button("quiet", discard, say("app.discard")),
  );
}

function tile(name, action, drawing, detail, style = "") {
  const lines = element("span", { class: "lines" }, say(name), element("span", { class: "hint" }, detail));
  return button(`tile ${style}`, action, icon(drawing), lines);
}

// Unless the browser has promised to keep the records, say so.
function evictionNote() {
  const note = element("p", { class: "small-print eviction" }, say("app.may_clear"));
  navigator.storage?.persisted?.().then((kept) => (note.hidden = kept));
  return note;
}

export function homePage() {
  const people = everyone();
  const drafts = readAll("drafts");
  const due = people
    .filter(({ need }) => need)
    .sort((one, other) => one.need.rank - other.need.rank || one.need.due - other.need.due);
  const count = unexportedCount();
  const exportState = count ? say("app.not_exported", { count }) : say("app.all_exported");
  const exportAndShow = () => exportRecords().then(() => document.contains(start) && showPage(homePage()));
  function begin() {
    navigator.storage?.persist?.(); // asked each time, since a browser may agree only once the app is installed
    startScreening();
  }
  const start = button("primary start", begin, icon("add"), say("choice.screening"));
  return {
    title: say("form.title"),
    isHome: true,
    followsRecords: true,
    content: [
      start,
      tile("app.people", "#people", "search", say("app.people_count", { count: people.length })),
      entriesByCode().size > 0 && tile("app.export", exportAndShow, "export", exportState, count ? "waiting" : ""),
      evictionNote(),
      drafts.length > 0 && [
        element("h2", {}, say("app.unfinished")),
        element("ul", { class: "people drafts" }, drafts.map(draftRow)),
      ],
      element("h2", {}, say("app.due"), due.length > 0 && ` (${due.length})`),
      due.length ? peopleList(due) : element("p", { class: "hint" }, say("app.nobody_due")),
      element("p", { class: "small-print" }, say("disclaimer")),
    ],
  };
}
