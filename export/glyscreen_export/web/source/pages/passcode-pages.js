// Choose, change or give the passcode.

import { goBack, redraw } from "../navigation.js";
import { button, element, slowButton, submitting } from "../parts/dom.js";
import { notice } from "../parts/result.js";
import { newSecretBoxes, secretBox } from "../parts/secrets.js";
import { deleteDatabase } from "../records/database.js";
import { choosePasscode, unlock } from "../records/passcode.js";
import { say } from "../records/preferences.js";
import { storeLock } from "../records/store.js";
import { installFirstNotice, languageChoice } from "./settings.js";

export function newPasscodePage() {
  const old = storeLock() && secretBox("passcode", "app.passcode");
  const boxes = newSecretBoxes("app.new_passcode");
  async function choose() {
    const passcode = boxes.checked();
    if (!passcode) return;
    const isChosen = await choosePasscode(passcode, old?.input.value);
    if (!old) redraw();
    else if (isChosen) goBack();
    else old.refuse(say("app.wrong_secret"));
  }
  const save = slowButton("primary", choose, say("app.save"));
  return {
    title: say("app.passcode"),
    content: [
      !old && [installFirstNotice(), languageChoice()],
      notice(say("app.passcode_cost")),
      submitting(save, old?.node, boxes.nodes),
    ],
    footer: save,
  };
}

export function unlockPage() {
  const box = secretBox("passcode", "app.passcode");
  const enter = async () => ((await unlock(box.input.value)) ? redraw() : box.refuse(say("app.wrong_secret")));
  const open = slowButton("primary", enter, say("app.open"));
  const startAgain = () => confirm(say("app.confirm_start_again")) && deleteDatabase();
  const forgotten = [element("p", {}, say("app.passcode_cost")), button("danger", startAgain, say("app.start_again"))];
  return {
    title: say("form.title"),
    content: [submitting(open, box.node), element("details", {}, element("summary", {}, say("app.forgot")), forgotten)],
    footer: open,
    focus: box.input,
  };
}
