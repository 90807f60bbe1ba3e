// A list of people, each with what they need next or else their last result.

import { say } from "../records/preferences.js";
import { NEED_ACTIONS } from "../shared.js";
import { button, element } from "./dom.js";
import { codeInWords, outcomeInWords } from "./facts.js";
import { icon } from "./icons.js";
import { needInWords } from "./result.js";

const ROWS_AT_ONCE = 20;

export const whoIs = ({ sex, age }, ...places) =>
  [codeInWords("sex", sex), codeInWords("age", age), ...places].filter(Boolean).join(" · ");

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

export function peopleList(people) {
  const list = element("ul", { class: "people" });
  const more = button("", extend, say("app.show_more"));
  function extend() {
    list.append(...people.slice(list.children.length, list.children.length + ROWS_AT_ONCE).map(personRow));
    more.hidden = list.children.length === people.length;
  }
  extend();
  return [list, more];
}
