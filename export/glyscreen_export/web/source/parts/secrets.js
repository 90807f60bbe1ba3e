// Boxes for a passcode or a passphrase.

import { say } from "../records/preferences.js";
import { SHORTEST_SECRET } from "../records/sealing.js";
import { pointTo, textControl } from "./controls.js";

export function secretBox(name, label, hint = "") {
  const box = textControl({ name, label: say(label), hint, type: "password", onAnswer: () => box.complain() });
  const input = box.node.querySelector("input");
  function refuse(text) {
    box.complain(text);
    pointTo(box.node);
  }
  return { node: box.node, input, refuse };
}

// It is typed twice, since a slip of the finger would lose everything. `checked()` gives it, or says what is wrong.
export function newSecretBoxes(label) {
  const rule = say("app.secret_rule", { count: SHORTEST_SECRET });
  const [first, second] = [secretBox("secret", label, rule), secretBox("secret_again", "app.type_again")];
  function checked() {
    if (first.input.value.trim().length < SHORTEST_SECRET) return first.refuse(rule);
    return first.input.value === second.input.value ? first.input.value : second.refuse(say("app.secrets_differ"));
  }
  return { nodes: [first.node, second.node], checked };
}
