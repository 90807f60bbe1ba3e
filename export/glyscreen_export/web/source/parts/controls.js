// Questions. Each gives its `node`, and `complain(text)` to say what is wrong with the answer.

import { say } from "../records/preferences.js";
import { element } from "./dom.js";

export function control(name, tag, build) {
  const complaint = element("p", { class: "complaint", id: `${name}-complaint`, hidden: true });
  const node = element(tag, { class: "question", id: name }, build(`${name}-hint ${name}-complaint`), complaint);
  function complain(text) {
    complaint.hidden = !text;
    complaint.textContent = text || "";
    node.classList.toggle("wrong", Boolean(text));
    node.querySelector(".box")?.setAttribute("aria-invalid", Boolean(text));
  }
  return { node, complain };
}

export function pointTo(node) {
  node.closest("details")?.setAttribute("open", "");
  node.querySelector("input, select").focus({ preventScroll: true });
  node.scrollIntoView({ block: "center" });
}

export const hintFor = (name, text) => element("p", { class: "hint", id: `${name}-hint`, hidden: !text }, text);
export const choiceTile = (input, ...label) => element("label", { class: "choice" }, input, element("span", {}, label));
const captionFor = (name, label) => element("label", { for: `${name}-input` }, label);

// `options` has each value with its label.
export function choiceControl({ name, label, hint = "", options, value, onAnswer }) {
  return control(name, "fieldset", (described) => {
    const choices = options.map(([option, text]) => {
      const state = { checked: option === value, onchange: () => onAnswer(option), "aria-describedby": described };
      return choiceTile(element("input", { type: "radio", name, value: option, ...state }), text);
    });
    return [element("legend", {}, label), hintFor(name, hint), element("div", { class: "choices" }, choices)];
  });
}

// Several may be ticked, but only one of each group of `rivals`.
export function ticksControl({ name, label, hint = "", options, rivals, values, onAnswer }) {
  return control(name, "fieldset", (described) => {
    function onchange({ target }) {
      const ruledOut = target.checked ? rivals.filter((group) => group.includes(target.value)).flat() : [];
      for (const box of boxes) if (box !== target && ruledOut.includes(box.value)) box.checked = false;
      onAnswer(boxes.filter((box) => box.checked).map((box) => box.value));
    }
    const common = { type: "checkbox", name, onchange, "aria-describedby": described };
    const boxes = options.map(([value]) => element("input", { ...common, value, checked: values.includes(value) }));
    const ticks = boxes.map((box, place) => choiceTile(box, options[place][1]));
    return [element("legend", {}, label), hintFor(name, hint), element("div", { class: "ticks" }, ticks)];
  });
}

// Not type=number, which drops a decimal comma and other scripts' digits. `shortcuts` has texts with their labels.
export function textControl({
  name,
  label,
  hint = "",
  value = "",
  onAnswer,
  type = "text",
  numeric = false,
  shortcuts = [],
}) {
  return control(name, "div", (described) => {
    const input = element("input", {
      type,
      class: "box",
      id: `${name}-input`,
      name,
      value,
      inputmode: numeric && "decimal",
      enterkeyhint: numeric && "next",
      maxlength: numeric ? 20 : 80,
      autocomplete: "off",
      spellcheck: "false", // a browser may send what it checks to a server
      "aria-describedby": described,
      oninput: () => onAnswer(input.value),
    });
    const keys = shortcuts.map(([text, meaning]) => {
      const onclick = () => onAnswer((input.value = text));
      return element("button", { type: "button", class: "button", "aria-label": meaning, onclick }, text);
    });
    const parts = [
      element("div", {}, captionFor(name, label), hintFor(name, hint)),
      element("div", { class: "entry" }, input, keys),
    ];
    return element("div", { class: numeric && !keys.length && "beside" }, parts);
  });
}

export function selectControl({ name, label, options, value = "", onAnswer }) {
  return control(name, "div", () => {
    const choices = options.map(([option, text]) =>
      element("option", { value: option, selected: option === value }, text),
    );
    const onchange = ({ target }) => onAnswer(target.value);
    return [captionFor(name, label), element("select", { class: "box", id: `${name}-input`, name, onchange }, choices)];
  });
}

// A worker, a village or a clinic: one of the programme's `names`, or any text if it lists none.
export function pickControl(name, names, value, onAnswer) {
  const common = { name, label: say(`record.${name}`), value, onAnswer };
  if (!names.length) return textControl(common);
  const options = [...new Set([...names, value])].filter(Boolean).map((each) => [each, each]);
  return selectControl({ ...common, options: value ? options : [["", say("app.choose")], ...options] });
}
