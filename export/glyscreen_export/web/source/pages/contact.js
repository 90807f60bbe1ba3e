// A person's name and phone number.

import { backTo } from "../navigation.js";
import { button, element, hint } from "../parts/dom.js";
import { detailControl } from "../parts/question.js";
import { contactIn, contactOf, keepContact } from "../records/contacts.js";
import { isErased, recordsOf } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { CONTACT_COLUMNS } from "../shared.js";

export function contactPage(view, code) {
  if (!recordsOf(code).length || isErased(code)) return undefined;
  const typed = contactIn(contactOf(code));
  const leave = () => backTo(`#person/${code}`);
  function save() {
    if (!isErased(code)) keepContact(code, typed);
    leave();
  }
  return {
    title: say("app.contact"),
    content: [
      element("p", { class: "code" }, code),
      CONTACT_COLUMNS.map((name) => detailControl(name, typed[name], (text) => (typed[name] = text)).node),
      hint(say("app.contacts_stay")),
    ],
    footer: [button("", leave, say("app.back")), button("primary", save, say("app.save"))],
  };
}
