// Questions. Each gives its `node`, and `complain(text)` to say what is wrong with the answer.

import { element } from "./dom.js";

function control(name, tag, build) {
  const complaint = element("p", { class: "complaint", id: `${name}-complaint`, hidden: true });
  const node = element(tag, { class: "question", id: name }, build(`${name}-hint ${name}-complaint`, complaint));
  function complain(text) {
    complaint.hidden = !text;
    complaint.textContent = text ?? "";
    node.classList.toggle("wrong", Boolean(text));
    node.querySelector("input[type=text]")?.setAttribute("aria-invalid", Boolean(text));
  }
  return { node, complain };
}

const hintFor = (name, hint) => element("p", { class: "hint", id: `${name}-hint`, hidden: !hint }, hint);

// `options` has each value with its label.
export function choiceControl({ name, label, hint, options, value, onAnswer }) {
  return control(name, "fieldset", (described, complaint) => {
    const choices = options.map(([option, text]) => {
      const state = { checked: option === value, onchange: () => onAnswer(option), "aria-describedby": described };
      const radio = element("input", { type: "radio", name, value: option, ...state });
      return element("label", { class: "choice" }, radio, element("span", {}, text));
    });
    const row = element("div", { class: "choices" }, choices);
    return [element("legend", {}, label), hintFor(name, hint), row, complaint];
  });
}

// Several may be ticked, but only one of each group of `rivals`.
export function ticksControl({ name, label, hint, options, rivals, values, onAnswer }) {
  return control(name, "fieldset", (described, complaint) => {
    function onchange({ target }) {
      const ruledOut = target.checked ? rivals.filter((group) => group.includes(target.value)).flat() : [];
      for (const box of boxes) if (box !== target && ruledOut.includes(box.value)) box.checked = false;
      onAnswer(boxes.filter((box) => box.checked).map((box) => box.value));
    }
    const common = { type: "checkbox", name, onchange, "aria-describedby": described };
    const boxes = Object.keys(options).map((value) =>
      element("input", { ...common, value, checked: values.includes(value) }),
    );
    const ticks = boxes.map((box) =>
      element("label", { class: "choice" }, box, element("span", {}, options[box.value])),
    );
    return [
      element("legend", {}, label),
      hintFor(name, hint),
      element("div", { class: "choices ticks" }, ticks),
      complaint,
    ];
  });
}

// Not type=number, which drops a decimal comma and other scripts' digits. `shortcuts` maps a text to its label.
export function textControl({ name, label, hint, value, onAnswer, numeric = false, shortcuts = {} }) {
  return control(name, "div", (described, complaint) => {
    const input = element("input", {
      type: "text",
      id: `${name}-input`,
      name,
      value,
      inputmode: numeric && "decimal",
      maxlength: numeric ? 20 : 80,
      autocomplete: "off",
      "aria-describedby": described,
      oninput: () => onAnswer(input.value),
    });
    const keys = Object.entries(shortcuts).map(([text, meaning]) => {
      const onclick = () => onAnswer((input.value = text));
      return element("button", { type: "button", class: "button", "aria-label": meaning, onclick }, text);
    });
    const caption = element("label", { for: input.id }, label);
    const entry = element("div", { class: "entry" }, input, keys);
    const parts = [element("div", {}, caption, hintFor(name, hint)), entry];
    return [element("div", { class: numeric && !keys.length && "beside" }, parts), complaint];
  });
}
