// Chosen before the first screening, and seldom after. The unit has no default: a wrong one reverses a result.

import { languages } from "../catalogues.js";
import { model } from "../../../javascript/source/model.js";
import { isServed } from "../offline.js";
import { choiceControl, textControl } from "../parts/controls.js";
import { button, download, element, replacePage } from "../parts/dom.js";
import { showPage } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { preferences, say, setPreferences } from "../records/preferences.js";
import { GLUCOSE_UNITS } from "../shared.js";

// The page as it was served, which holds no records.
const saveApp = async () => download("glyscreen.html", await (await fetch(location.pathname)).blob());

export function settingsPage(chosen = preferences()) {
  const setting = (name, label) => ({
    name,
    label: say(label),
    value: chosen[name],
    onAnswer: (value) => (chosen[name] = value.trim()),
  });
  const language = choiceControl({
    ...setting("language", "app.language"),
    hint: languages[chosen.language].machine_translated && say("machine_translated"),
    options: Object.entries(languages).map(([code, { name }]) => [code, element("span", { lang: code }, name)]),
    onAnswer(code) {
      setPreferences({ language: code });
      showPage(settingsPage({ ...chosen, language: code }));
    },
  });
  const unit = choiceControl({
    ...setting("unit", "glucose.unit"),
    hint: say("app.unit_hint"),
    options: Object.entries(GLUCOSE_UNITS),
  });
  function save() {
    if (!chosen.unit) {
      unit.complain(say("check.required"));
      return unit.node.scrollIntoView({ block: "center" });
    }
    setPreferences({ unit: chosen.unit, worker: chosen.worker, village: chosen.village });
    return replacePage("#");
  }
  return {
    title: say(preferences().unit ? "app.settings" : "form.title"),
    followsRecords: !preferences().unit, // slow storage may yet bring the settings
    content: [
      Object.keys(languages).length > 1 && language.node,
      unit.node,
      ["worker", "village"].map((name) => textControl(setting(name, `record.${name}`)).node),
      isServed && preferences().unit && button("", saveApp, icon("export"), say("app.save_app")),
      element("p", { class: "small-print" }, `${say("disclaimer")} ${say("app.model", { version: model.version })}`),
    ],
    footer: button("primary", save, say("app.save")),
  };
}
