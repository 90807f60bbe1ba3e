// Build the page from nodes, never from markup, so that what a user typed stays text.

const isShown = (child) => child !== false && child !== undefined && child !== null && child !== "";

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.textContent = "";
  node.append(...children.flat(Infinity).filter(isShown));
  return node;
}

// `action` is a function, or the address of a page.
export function button(style, action, ...label) {
  return typeof action === "string"
    ? element("a", { class: `button ${style}`, href: action }, label)
    : element("button", { class: `button ${style}`, type: "button", onclick: () => action() }, label);
}

// For work that takes a moment. The button cannot be pressed again meanwhile.
export function slowButton(style, work, ...label) {
  const node = button(style, press, label);
  async function press() {
    node.disabled = true;
    try {
      await work();
    } finally {
      node.disabled = false;
    }
  }
  return node;
}

// Enter in any box of `content` presses the button.
export const submitting = (submit, ...content) =>
  element(
    "div",
    { onkeydown: ({ key, target }) => key === "Enter" && target.matches(".box") && submit.click() },
    content,
  );

export const hint = (...content) => element("p", { class: "hint" }, content);
export const smallPrint = (...content) => element("p", { class: "small-print" }, content);

export const bullets = (texts) =>
  element(
    "ul",
    {},
    texts.map((text) => element("li", {}, text)),
  );

export function download(file) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
