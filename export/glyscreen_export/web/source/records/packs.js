// Many small entries in a few rows, since fetching or decrypting thousands of rows takes a slow phone seconds.
// A row is never changed, so two tabs cannot overwrite each other. Of two entries with one key, the later stands.

import { randomId } from "./codes.js";
import { changeCount, keysOf, readAll, remove, write } from "./store.js";

const MOST_PACKS = 64;

export function packedTable(table, keyOf) {
  let index;

  // By key. Each entry has its `order` on this device, since a phone's clock may be wrong.
  function all() {
    if (index?.at !== changeCount(table)) {
      const entries = readAll(table).flat();
      index = { at: changeCount(table), entries: new Map() };
      for (const entry of entries.sort((one, other) => one.order - other.order)) index.entries.set(keyOf(entry), entry);
    }
    return index.entries;
  }

  // Nothing else stays in storage, not even an entry that a later one had hidden.
  function keepOnly(isKept) {
    const entries = [...all().values()].filter(isKept);
    for (const key of keysOf(table)) remove(table, key);
    write(table, randomId(), entries);
  }

  function add(entries) {
    const last = [...all().values()].reduce((highest, { order }) => Math.max(highest, order), 0);
    const hidesAny = entries.some((entry) => all().has(keyOf(entry)));
    const ordered = entries.map((entry, place) => ({ ...entry, order: last + 1 + place }));
    if (ordered.length) write(table, randomId(), ordered);
    if (hidesAny || keysOf(table).length > MOST_PACKS) keepOnly(() => true);
  }

  return { all, add, keepOnly };
}
