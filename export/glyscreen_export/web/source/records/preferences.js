// What is chosen once for a device: language, glucose unit, worker and village.

import { languages } from "../catalogues.js";
import { DEFAULT_LANGUAGE, speaker } from "../../../javascript/source/wording.js";
import { DAY_SECONDS } from "../shared.js";
import { randomId } from "./codes.js";
import { RECORD_FORMAT, read, write } from "./store.js";

export function preferences() {
  const chosen = { worker: "", village: "", ...read("device", "preferences") };
  return { ...chosen, language: chosen.language in languages ? chosen.language : DEFAULT_LANGUAGE };
}

export function setPreferences(changes) {
  write("device", "preferences", { device: `web-${randomId()}`, ...preferences(), ...changes, format: RECORD_FORMAT });
}

export const say = (key, values) => speaker(preferences().language)(key, values);

const dateFormats = new Map(); // slow to make

// Of a number of days since 1970.
export function dayInWords(day) {
  const { language } = preferences();
  if (!dateFormats.has(language)) {
    dateFormats.set(language, new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" }));
  }
  return dateFormats.get(language).format(day * DAY_SECONDS * 1000);
}

// The date on the calendar of the worker who made a record, wherever the phone is now.
export const dateInWords = (time) => dayInWords(Date.parse(time.slice(0, 10)) / 1000 / DAY_SECONDS);
