// The parts that a result is drawn with.

import { today } from "../history/clock.js";
import { dayInWords, say } from "../records/preferences.js";
import { UNDATED } from "../shared.js";
import { bullets, element } from "./dom.js";
import { icon } from "./icons.js";

export function actionCard(action, key = `action.${action}`) {
  const heading = element("h2", {}, say(key));
  return element("div", { class: `action ${action}`, "data-action": action }, icon(action), heading);
}

export const notice = (...content) => element("div", { class: "notice" }, content);

export const titledList = (heading, items, style) =>
  items.length > 0 && element("section", { class: style }, element("h2", {}, say(heading)), bullets(items));

// A need with no date is due now.
export const needInWords = ({ name, due }) => [
  say(`need.${name}`),
  due > UNDATED && [
    [" ", element("span", { class: "when" }, say("app.due_by", { date: dayInWords(due) }))],
    due < today() && [" ", element("strong", { class: "overdue" }, say("app.overdue"))],
  ],
];
