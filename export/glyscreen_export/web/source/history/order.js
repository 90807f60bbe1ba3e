// Which of one person's records count, and in what order. It mirrors the SDK's history/order.py, which has the reasons.

import { findingsOf, isMeasured, isVisit, kindOf, wordsIn } from "./cells.js";
import { NEED_ACTIONS, REFERRALS } from "../shared.js";
import { isBefore, isToCome, momentOf } from "./clock.js";
import { newestOf, versionsByVisit } from "./versions.js";

const overlap = (some, others) => some.some((each) => others.includes(each));
const allIn = (some, set) => [...some].every((each) => set.has(each));
const isFinding = (record) => findingsOf(record).length > 0;
const byTime = ({ recorded_at: one = "" }, { recorded_at: other = "" }) => Number(one > other) - Number(one < other);
const sendsToClinic = (record) => REFERRALS.some((need) => NEED_ACTIONS[need] === record.seen_action);
const sameMoment = (one, other) => ["first", "last", "instant"].every((part) => one?.[part] === other?.[part]);

function visitFrom(versions) {
  const counting = newestOf(versions)
    .filter(isVisit)
    .sort((one, other) => Number(isFinding(other)) - Number(isFinding(one)) || byTime(one, other));
  const times = counting.map((record) => momentOf(record.recorded_at));
  const screening = counting.some((record) => kindOf(record) === "screening");
  const finding = counting.some(isFinding);
  // A correction follows all that its device held by then, which says nothing of when the visit was.
  const heldAtVisit = ({ follows, replaces }) => (overlap(wordsIn(follows), wordsIn(replaces)) ? [] : wordsIn(follows));
  return {
    versions,
    counting,
    follows: versions.flatMap(heldAtVisit),
    when: times.every((time) => sameMoment(time, times[0])) ? times[0] : undefined,
    typedLater: counting.some((record) => record.typed_later === "yes"),
    screening,
    finding,
    bareFinding: finding && !counting.some(isMeasured),
  };
}

// The visits in order, each with all that are known to be earlier. A finding comes as early as it can.
function withAllEarlier(visits, earlier) {
  const rank = (visit) => [
    !visit.bareFinding,
    !visit.finding,
    !visit.when,
    earlier.get(visit).size,
    visit.when?.first ?? 0,
    visits.indexOf(visit),
  ];
  const ranks = new Map(visits.map((visit) => [visit, rank(visit)]));
  const lastFirst = (one, other) => ranks.get(one).reduce((sign, part, n) => sign || ranks.get(other)[n] - part, 0);
  const ranked = [...visits].sort(lastFirst);
  const placed = new Map();
  const started = new Set();
  const waiting = [...ranked];
  while (waiting.length) {
    const visit = waiting.pop();
    if (!started.has(visit)) {
      started.add(visit);
      waiting.push(visit, ...ranked.filter((other) => earlier.get(visit).has(other) && !started.has(other)));
    } else if (!placed.has(visit)) {
      const known = new Set();
      for (const [other, itsEarlier] of [...placed].reverse()) {
        if (earlier.get(visit).has(other) && !known.has(other)) for (const it of [other, ...itsEarlier]) known.add(it);
      }
      placed.set(visit, known);
    }
  }
  return placed;
}

function knownOrder(visits, visitOf) {
  const followed = (visit) => visit.follows.map((id) => visitOf.get(id)).filter((other) => other && other !== visit);
  const earlier = new Map(visits.map((visit) => [visit, new Set(followed(visit))]));
  if (visits.length < 2) return earlier;
  // Where dates contradict `follows`, nothing says which of the two clocks was wrong.
  const trusted = new Set(visits.filter((visit) => visit.when));
  for (const [visit, known] of withAllEarlier(visits, earlier)) {
    for (const other of known) {
      if (visit.when && other.when && isBefore(visit.when, other.when))
        [visit, other].forEach((it) => trusted.delete(it));
    }
  }
  for (const visit of trusted) {
    if (visit.typedLater || (visit.finding && isToCome(visit.when))) continue;
    for (const other of trusted) if (isBefore(other.when, visit.when)) earlier.get(visit).add(other);
  }

  const placed = withAllEarlier(visits, earlier);
  const screenings = visits.filter((visit) => visit.screening);
  const firsts = screenings.filter((visit) => !screenings.some((other) => placed.get(visit).has(other)));
  if (firsts.length !== 1) return placed;
  const [first] = firsts;
  for (const visit of visits) if (visit !== first && !placed.get(first).has(visit)) earlier.get(visit).add(first);
  for (const misdated of placed.get(first)) {
    if (first.follows.length || misdated.bareFinding) continue;
    misdated.when = undefined;
    for (const visit of visits) if (!followed(visit).includes(misdated)) earlier.get(visit).delete(misdated);
  }
  return withAllEarlier(visits, earlier);
}

function outdatedBy({ versions, counting }) {
  const ids = versions.map(({ record_id }) => record_id);
  function addsReason(record) {
    const replaced = versions.filter(({ record_id }) => wordsIn(record.replaces).includes(record_id));
    const known = new Set(replaced.flatMap((old) => wordsIn(old.seen_reasons)));
    return replaced.length > 0 && sendsToClinic(record) && !allIn(wordsIn(record.seen_reasons), known);
  }
  const held = (counting.some(sendsToClinic) ? versions.filter(addsReason) : []).flatMap((it) => wordsIn(it.follows));
  return held.filter((id) => !ids.includes(id));
}

// The records that count, in the order that the step takes them, each with its standing among those before it.
export function arrange(records) {
  const visits = versionsByVisit(records).map(visitFrom);
  const visitOf = new Map();
  for (const visit of visits) {
    for (const { record_id, replaces } of visit.versions) {
      for (const id of [record_id, ...wordsIn(replaces)]) visitOf.set(id, visit);
    }
  }
  const changes = records.filter((record) => record.replaces);
  function isStale(record, visit) {
    const held = wordsIn(record.follows);
    const undermines = ({ record_id, replaces }) =>
      !held.includes(record_id) && visitOf.get(record_id) !== visit && overlap(wordsIn(replaces), held);
    return changes.some(undermines);
  }

  const arranged = [];
  const before = new Set();
  const unanswered = new Set();
  const outdated = [];
  let isScreened = false;
  let hasGap = false;
  for (const [visit, known] of knownOrder(visits, visitOf)) {
    if (!visit.counting.length) continue;
    const later = allIn(before, known);
    const closes = allIn(unanswered, known) && !visit.counting.some(({ record_id }) => outdated.includes(record_id));
    outdated.push(...outdatedBy(visit));
    hasGap = hasGap || (visit.screening && !isScreened && visit.follows.length > 0 && arranged.length > 0);
    isScreened = isScreened || visit.screening;
    hasGap = hasGap || !allIn(visit.follows, visitOf);
    visit.counting.forEach((record, count) => {
      const standing = {
        later: later && !count,
        closes: closes && (!count || visit.screening),
        same_visit: count > 0,
        unseen: hasGap || !isScreened,
        stale: isStale(record, visit),
      };
      arranged.push({ record, standing });
    });
    const answered = visit.finding && closes;
    if (answered) unanswered.clear();
    if (visit.bareFinding) continue;
    before.add(visit);
    if (!(answered && visit.screening)) unanswered.add(visit);
  }
  return arranged;
}
