// The worker confirms today's date. By a slow clock, a clinic's finding could close a referral that came after it.

import { UNDATED } from "../shared.js";
import { dayOf, now, phoneDay, setDaysSlow, today } from "../history/clock.js";
import { recordTable } from "./kept.js";
import { read, write } from "./store.js";

// The last day after today that a record here was made on, or UNDATED.
export function dayOfLaterRecord() {
  const endOfToday = `${now().slice(0, 10)}T24`;
  let latest = UNDATED;
  recordTable.all().forEach(({ cells }) => {
    if (cells.recorded_at > endOfToday) latest = Math.max(latest, dayOf(cells.recorded_at));
  });
  return latest;
}

// An answer holds until the phone's own date changes, by itself or because it has been put right.
function confirmation() {
  const given = read("device", "date");
  return given?.phoneDay === phoneDay() ? given : undefined;
}

export const followConfirmedDate = () => setDaysSlow(confirmation()?.daysSlow ?? 0);
export const isDateConfirmed = () => dayOfLaterRecord() <= confirmation()?.laterRecord;

export function confirmDate(day = today()) {
  const daysSlow = day - phoneDay();
  setDaysSlow(daysSlow);
  write("device", "date", { phoneDay: phoneDay(), daysSlow, laterRecord: dayOfLaterRecord() });
}
