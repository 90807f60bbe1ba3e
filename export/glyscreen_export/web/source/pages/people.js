// Find a person, or take up the code of someone who was screened on another device.

import { startUnseenFollowUp } from "../interview/draft.js";
import { textControl } from "../parts/controls.js";
import { button, element, fill, hint } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { peopleList } from "../parts/people-list.js";
import { notice } from "../parts/result.js";
import { checkedCode } from "../records/codes.js";
import { isErased } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { digitsIn, isOnlyDigits, searchAmong } from "../records/search.js";
import { everyone } from "../records/summaries.js";
import { CODE_DIGITS, GROUP_DIGITS, PROGRAMME } from "../shared.js";

function complaintOf(digits, code) {
  if (code) return isErased(code) && "app.erased";
  if (digits.length < CODE_DIGITS) return digits.length > 2 * GROUP_DIGITS && "app.code_too_short";
  return "check.code";
}

// The register joins their visits by this code.
const fromElsewhere = (code) => [
  notice(say("app.from_elsewhere")),
  button("", () => startUnseenFollowUp(code), icon("test"), say("choice.follow_up")),
  button("", `#outcome/${code}`, icon("refer"), say("app.add_outcome")),
];

export function peoplePage(view) {
  const matching = searchAmong(everyone().sort((one, other) => other.order - one.order));
  const found = element("div");
  const search = textControl({
    name: "search",
    label: say(PROGRAMME.keep_contacts ? "app.search_names" : "app.search"),
    value: view.search,
    onAnswer: (typed) => find(Object.assign(view, { search: typed, rows: undefined })),
  });

  function find({ search: typed = "" }) {
    const matches = matching(typed);
    const digits = !matches.length && isOnlyDigits(typed) ? digitsIn(typed) : "";
    const code = checkedCode(digits);
    const complaint = complaintOf(digits, code);
    search.complain(complaint && say(complaint, { count: CODE_DIGITS }));
    if (code && !complaint) fill(found, fromElsewhere(code));
    else fill(found, matches.length ? peopleList(matches, view) : hint(say("app.no_match")));
  }

  find(view);
  const focus = view.search === undefined && !view.scrollY ? search.node.querySelector("input") : undefined;
  return { title: say("app.people"), content: [search.node, found], focus };
}
