// What a record's time can be trusted to say. It mirrors the SDK's history/clock.py.

import { DAYS_AHEAD, DAYS_TO_COME, DAY_SECONDS, FIRST_DAY, RELEASE_DAY, UNDATED } from "../shared.js";

const ISO_TIME = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?(Z|([+-])(\d\d)(?::?(\d\d))?)?)?$/;
const MINUTE_MS = 60000;

const dayAt = (seconds) => Math.floor(seconds / DAY_SECONDS);
const onLocalClock = (time) => time.getTime() - time.getTimezoneOffset() * MINUTE_MS;

let daysSlow = 0; // by the worker's word
export const setDaysSlow = (days) => (daysSlow = days);

// Days since 1970, as the step counts them.
export const phoneDay = () => dayAt(onLocalClock(new Date()) / 1000);
export const today = () => phoneDay() + daysSlow;

// In local time, so that the date is the one on the worker's calendar.
export function now() {
  const time = new Date();
  const ahead = -time.getTimezoneOffset();
  const offset = new Date(Math.abs(ahead) * MINUTE_MS).toISOString().slice(11, 16);
  return new Date(onLocalClock(time) + daysSlow * DAY_SECONDS * 1000)
    .toISOString()
    .replace("Z", `${ahead < 0 ? "-" : "+"}${offset}`);
}

// In seconds since 1970: `first` and `last` by the local clock, and `instant` where the zone is given.
// Undefined unless the text is an ISO 8601 date that a working clock could have given.
export function momentOf(recordedAt = "") {
  const parts = ISO_TIME.exec(recordedAt);
  if (!parts) return undefined;
  const [year, month, date, hour, minute, second] = parts.slice(1, 7).map((part) => Number(part ?? 0));
  const [fraction = "0", zone, sign, zoneHours = 0, zoneMinutes = 0] = parts.slice(7);
  const time = new Date(Date.UTC(year, month - 1, date, hour, minute, second));
  const offset = 3600 * Number(zoneHours) + 60 * Number(zoneMinutes);
  const exists = time.getUTCMonth() === month - 1 && hour < 24 && minute < 60 && second < 60 && offset < DAY_SECONDS;
  const first = time.getTime() / 1000 + Number(fraction.slice(0, 7));
  const day = dayAt(first);
  const isTooLate = day > RELEASE_DAY + DAYS_AHEAD && day > today() + DAYS_AHEAD;
  if (!exists || day < FIRST_DAY || isTooLate) return undefined;
  if (zone) return { day, first, last: first, instant: sign === "-" ? first + offset : first - offset };
  // A spreadsheet writes a date without a time as midnight.
  return { day, first, last: first % DAY_SECONDS ? first : first + DAY_SECONDS - 0.001, instant: undefined };
}

export const isBefore = (one, other) =>
  one.instant !== undefined && other.instant !== undefined ? one.instant < other.instant : one.last < other.first;

export const isToCome = ({ day }) => day > Math.max(today(), RELEASE_DAY) + DAYS_TO_COME;

export const dayOf = (recordedAt) => momentOf(recordedAt)?.day ?? UNDATED;
