// The records of one visit: the first, and all that replace it in turn. It mirrors the SDK's history/order.py.

import { isVisit, wordsIn } from "./cells.js";

const byId = (one, other) => (one.record_id < other.record_id ? -1 : 1);

export function versionsByVisit(records) {
  const joinedTo = new Map();
  function root(id) {
    while (joinedTo.has(id)) id = joinedTo.get(id);
    return id;
  }
  for (const { record_id, replaces } of records) {
    for (const id of wordsIn(replaces)) if (root(record_id) !== root(id)) joinedTo.set(root(record_id), root(id));
  }
  const visits = new Map();
  for (const record of [...records].sort(byId)) {
    const id = root(record.record_id);
    visits.set(id, [...(visits.get(id) ?? []), record]);
  }
  return [...visits.values()];
}

// Those that nothing has replaced. There are several after rival corrections.
export function newestOf(versions) {
  const replaced = versions.flatMap(({ record_id, replaces }) => wordsIn(replaces).filter((id) => id !== record_id));
  const newest = versions.filter(({ record_id }) => !replaced.includes(record_id));
  return newest.length ? newest : versions; // records that only replace each other all count
}

// For each visit that no longer counts, the record that was withdrawn.
export function withdrawnVisits(records) {
  return versionsByVisit(records)
    .filter((versions) => !newestOf(versions).some(isVisit))
    .flatMap((versions) => {
      const withdrawn = newestOf(versions).flatMap(({ replaces }) => wordsIn(replaces));
      return versions.find((record) => isVisit(record) && withdrawn.includes(record.record_id)) ?? [];
    });
}
