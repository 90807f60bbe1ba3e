// A list of people, each with what they need next or else their last result.

import { contactOf } from "../records/contacts.js";
import { say } from "../records/preferences.js";
import { NEED_ACTIONS } from "../shared.js";
import { button, element } from "./dom.js";
import { codeInWords, dotted, outcomeInWords } from "./facts.js";
import { icon } from "./icons.js";
import { needInWords } from "./result.js";

const ROWS_AT_ONCE = 20;

export const whoIs = ({ sex, age }, ...places) => dotted(codeInWords("sex", sex), codeInWords("age", age), ...places);

// The words, the colour and the drawing for a person.
function statusOf({ need, outcome, action }) {
  if (need) return [needInWords(need), NEED_ACTIONS[need.name]];
  if (outcome) return [outcomeInWords(outcome), "not_screened", "refer"];
  return action ? [say(`action.${action}`), action] : [say("app.withdrawn"), "not_screened"];
}

function personRow(person) {
  const { code, village, household } = person;
  const [status, colour, drawing = colour] = statusOf(person);
  const lines = [
    contactOf(code).contact_name ? element("b", {}, contactOf(code).contact_name) : undefined,
    element("b", { class: "code" }, code),
    element("span", {}, status),
    element("span", { class: "hint" }, whoIs(person, village, household)),
  ];
  const badge = element("span", { class: `badge ${colour}` }, icon(drawing));
  return element(
    "li",
    {},
    element("a", { href: `#person/${code}` }, badge, element("span", { class: "lines" }, lines)),
  );
}

// `view.rows` keeps how far the list was opened.
export function peopleList(people, view) {
  const list = element("ul", { class: "people" });
  const more = button("", () => extend(list.children.length + ROWS_AT_ONCE), say("app.show_more"));
  function extend(rows) {
    view.rows = rows;
    list.append(...people.slice(list.children.length, rows).map(personRow));
    more.hidden = list.children.length === people.length;
  }
  extend(view.rows ?? ROWS_AT_ONCE);
  return [list, more];
}
