// What every page has around it: the bar with the glucose unit, and any warning about storage.

import { languages } from "../catalogues.js";
import { preferences, say } from "../records/preferences.js";
import { storageState, waitsForOtherTab } from "../records/store.js";
import { GLUCOSE_UNITS } from "../shared.js";
import { element, fill } from "./dom.js";
import { icon } from "./icons.js";

// The second tap of a double tap would otherwise pass the next screen unread, even an urgent result.
const SETTLE_MS = 400;
const storageWarning = element("div", { class: "storage-warning", role: "alert" });

export function showStorageState() {
  const cause = waitsForOtherTab() ? "app.close_other_tabs" : "app.cannot_keep";
  const warning = storageState() === "failed" ? say(cause) : "";
  document.body.dataset.storage = storageState();
  if (storageWarning.textContent !== warning) storageWarning.textContent = warning;
}

export function showPage({ title, content, footer, isHome = false }) {
  const { language, unit } = preferences();
  const heading = element("h1", { tabindex: -1 }, title);
  const way = isHome
    ? element("a", { href: "#settings", "aria-label": say("app.settings") }, icon("settings"))
    : element("a", { href: "#", "aria-label": say("app.home") }, icon("home"));
  const unitLabel = unit && element("span", { class: "unit", title: say("glucose.unit") }, GLUCOSE_UNITS[unit]);
  const translation =
    languages[language].machine_translated && element("p", { class: "small-print" }, say("machine_translated"));
  const buttons = footer && element("footer", { class: "settling" }, footer);
  if (buttons) setTimeout(() => buttons.classList.remove("settling"), SETTLE_MS);
  document.documentElement.lang = language;
  document.title = say("form.title");
  fill(
    document.body,
    element("header", {}, element("div", { class: "bar" }, unit && way, heading, unitLabel), storageWarning),
    element("main", {}, content, translation),
    buttons,
  );
  showStorageState();
  scrollTo(0, 0);
  heading.focus({ preventScroll: true });
}
