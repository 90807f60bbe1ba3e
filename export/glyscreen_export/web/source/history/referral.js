// The referral that is still open after these folded visits.

import { REFERRALS } from "../shared.js";
import { lastOf } from "./cells.js";
import { needsAfter } from "./fold.js";

export const referralAfter = (visit) => needsAfter(visit).find(({ name }) => REFERRALS.includes(name));
export const refers = ({ outputs }) => REFERRALS.some((need) => outputs.opens[need]);

// Its `need`, the visits `since` it opened, the `latest` record that called for it, and its `clinic`. Or nothing.
export function openReferral(visits) {
  const since = visits.slice(visits.map((visit) => Boolean(referralAfter(visit))).lastIndexOf(false) + 1);
  if (!since.length) return undefined;
  const latest = (lastOf(since.filter(refers)) ?? since[0]).record;
  const clinic = lastOf(since.map(({ record }) => record.referred_to).filter(Boolean));
  return { need: referralAfter(lastOf(since)), since, latest, clinic };
}
