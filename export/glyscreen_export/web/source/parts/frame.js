// What every page has around it: the bar with the glucose unit, and any warning about storage.

import { languages } from "../catalogues.js";
import { waitsForOtherTab } from "../records/database.js";
import { isSetUp, preferences, say } from "../records/preferences.js";
import { awaitsPasscode, isStoreRead, storageState } from "../records/store.js";
import { GLUCOSE_UNITS } from "../shared.js";
import { element, fill, smallPrint } from "./dom.js";
import { icon } from "./icons.js";

// The second tap of a double tap would otherwise answer a question on the next screen, or pass an urgent result.
const SETTLE_MS = 400;
const MOST_FOR_BARS = 1 / 3; // of the screen's height, if they are to stay in view
const storageWarning = element("div", { class: "storage-warning", role: "alert" });
let settling;

export function showStorageState() {
  const cause = waitsForOtherTab() ? "app.close_other_tabs" : isStoreRead() ? "app.cannot_keep" : "app.cannot_read";
  const warning = storageState() === "failed" ? say(cause) : "";
  document.body.dataset.storage = storageState();
  if (storageWarning.textContent !== warning) storageWarning.textContent = warning;
}

function bar(heading, isHome) {
  if (!isSetUp() || awaitsPasscode()) return element("div", { class: "bar" }, heading);
  const way = isHome
    ? element("a", { href: "#settings", "aria-label": say("app.settings") }, icon("settings"))
    : element("a", { href: "#", "aria-label": say("app.home") }, icon("home"));
  const unit = element("span", {}, GLUCOSE_UNITS[preferences().unit]);
  return element(
    "div",
    { class: "bar" },
    way,
    heading,
    element("a", { class: "unit", href: "#settings", title: say("glucose.unit") }, unit),
  );
}

// A page has its `title` and `content`. It may have a `footer`, and a box to `focus` on.
export function showPage({ title, content, footer, focus, isHome = false }, scrolled, isArrival) {
  const { language } = preferences();
  const heading = element("h1", { tabindex: -1 }, title);
  const translation = languages[language].machine_translated && smallPrint(say("machine_translated"));
  document.documentElement.lang = language;
  document.title = say("form.title");
  fill(
    document.body,
    element("header", {}, bar(heading, isHome), storageWarning),
    element("main", {}, content, translation),
    footer && element("footer", {}, footer),
  );
  showStorageState();
  const bars = Array.from(document.querySelectorAll("header, footer"), ({ clientHeight }) => clientHeight);
  document.body.classList.toggle("cramped", bars.reduce((one, other) => one + other) > MOST_FOR_BARS * innerHeight);
  if (isArrival) settle();
  scrollTo(0, scrolled);
  (focus ?? heading).focus({ preventScroll: true });
}

export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}
