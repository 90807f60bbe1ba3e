// Yes / no questions as one list that ends in "None of these". Nothing is ticked beforehand, and a yes is one tap too.

import { languages } from "../catalogues.js";
import { preferences, say } from "../records/preferences.js";
import { choiceTile, control, hintFor } from "./controls.js";
import { element } from "./dom.js";

export const hintOf = (name) => languages[preferences().language].texts[`hint.${name}`];

// `onAnswers` is given the changes. `show(shown)` brings the list into line with `typed`.
export function checklistControl(names, typed, onAnswers) {
  let rowsShown = [];
  const tick = (name, value, label) =>
    element("input", { type: "checkbox", name, value, "aria-label": label, onchange });
  const answering = (rows, text) => Object.fromEntries(rows.map((name) => [name, text]));

  function onchange({ target: { name, value, checked } }) {
    const known = rowsShown.filter((row) => typed[row] !== "unknown");
    if (name === "none") return onAnswers(answering(known, checked ? "no" : ""));
    // Taking back the only yes leaves the list unanswered, as it would be if that had never been ticked.
    const isLastYes = !checked && value === "yes" && !known.some((row) => typed[row] === "yes" && row !== name);
    return onAnswers(isLastYes ? answering(known, "") : { [name]: checked ? value : "" });
  }

  const rows = names.map((name) => {
    const label = say(`question.${name}`);
    const text = element("span", { class: "lines" }, label, hintOf(name) && element("small", {}, hintOf(name)));
    const unsure = choiceTile(tick(name, "unknown", `${label} ${say("choice.unknown")}`), "?");
    return element("div", { class: "row", id: name }, choiceTile(tick(name, "yes"), text), unsure);
  });
  const none = tick("none", "yes");
  const list = control("checklist", "fieldset", () => [
    element("legend", {}, say("app.tick_all")),
    hintFor("checklist", `? = ${say("choice.unknown")}`),
    element("div", { class: "ticks" }, rows, choiceTile(none, say("app.none"))),
  ]);

  function show(shown) {
    rowsShown = names.filter((name) => shown.includes(name));
    list.node.hidden = !rowsShown.length;
    for (const row of rows) {
      row.hidden = !shown.includes(row.id);
      for (const box of row.querySelectorAll("input")) box.checked = typed[row.id] === box.value;
    }
    const known = rowsShown.filter((name) => typed[name] !== "unknown");
    none.checked = known.length > 0 && known.every((name) => typed[name] === "no");
  }

  // A row that is left unticked counts as a no, so none may be passed unseen. Gives whether it had to scroll.
  function revealUnseen() {
    const bottom = Math.min(innerHeight, document.querySelector("footer").getBoundingClientRect().top);
    const unseen = rows.some((row) => !row.hidden && !typed[row.id] && row.getBoundingClientRect().bottom > bottom);
    if (unseen) none.scrollIntoView({ block: "center" });
    return unseen;
  }
  return { ...list, show, revealUnseen };
}
