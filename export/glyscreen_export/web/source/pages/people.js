// Find a person by part of their code, village or household.

import { foldText, latinDigits } from "../../../javascript/source/text.js";
import { startUnseenFollowUp } from "../interview/draft.js";
import { textControl } from "../parts/controls.js";
import { button, element, fill } from "../parts/dom.js";
import { peopleList } from "../parts/people-list.js";
import { checkedCode } from "../records/codes.js";
import { isErased } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { everyone } from "../records/summaries.js";
import { CODE_DIGITS } from "../shared.js";

const searchable = (text) => latinDigits(foldText(text)).replace(/[ -]/g, "");

export function peoplePage() {
  const people = everyone()
    .map((person) => ({ ...person, text: searchable([person.code, person.village, person.household].join("|")) }))
    .sort((one, other) => other.order - one.order);
  const found = element("div");
  const search = textControl({ name: "search", label: say("app.search"), onAnswer: find });

  function find(typed) {
    const wanted = searchable(typed);
    const matches = people.filter(({ text }) => text.includes(wanted));
    const isWholeCode = !matches.length && wanted.length === CODE_DIGITS && /^\d+$/.test(wanted);
    const code = isWholeCode && checkedCode(wanted);
    const complaint = isWholeCode && (!code ? "check.code" : isErased(code) && "app.erased");
    search.complain(complaint ? say(complaint) : undefined);
    fill(
      found,
      matches.length ? peopleList(matches) : element("p", { class: "hint" }, say("app.no_match")),
      // They were screened on another device. The register joins the visits by this code.
      code && !complaint && button("", () => startUnseenFollowUp(code), say("choice.follow_up")),
    );
  }

  find("");
  return { title: say("app.people"), content: [search.node, found] };
}
