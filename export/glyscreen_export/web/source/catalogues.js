// The wording lies in the page as data, so that a slow phone parses only the language in use.

import { TEXT_KEYS } from "./text-keys.js";

function catalogue(block) {
  let texts;
  return {
    name: block.dataset.name,
    machine_translated: "machineTranslated" in block.dataset,
    get texts() {
      texts = texts ?? Object.fromEntries(JSON.parse(block.textContent).map((text, place) => [TEXT_KEYS[place], text]));
      return texts;
    },
  };
}

export const languages = Object.fromEntries(
  Array.from(document.querySelectorAll("script[lang]"), (block) => [block.getAttribute("lang"), catalogue(block)]),
);
