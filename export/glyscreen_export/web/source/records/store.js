// Tables in IndexedDB, read from a copy in memory. What cannot be written stays in memory and is tried again.

// Every stored record and draft carries this. A later release must go on reading every earlier format.
// It is also the database's version, which shuts out an earlier release that would not see the newer records.
export const RECORD_FORMAT = 2;
const TABLES = ["records", "drafts", "device", "visits"]; // `visits` holds format 1, until it has been migrated
const PATIENCE_MS = 3000; // storage that hangs must not stop a screening

const perTable = () => Object.fromEntries(TABLES.map((table) => [table, new Map()]));
const stored = perTable();
const unwritten = perTable(); // undefined stands for a removal
const changeCounts = Object.fromEntries(TABLES.map((table) => [table, 0]));
let afterLoading;
let isBlocked = false;
let otherTabs;
let connection;
let writeState = "saved";
let isFlushDue = false;
let writing = Promise.resolve();

// "state" when storageState() changes; "outside-change" when another tab has changed the records.
export const storeEvents = new EventTarget();
export const storageState = () => writeState; // "saved", "saving" or "failed"
export const waitsForOtherTab = () => isBlocked;
export const changeCount = (table) => changeCounts[table];

function setWriteState(state) {
  writeState = state;
  storeEvents.dispatchEvent(new Event("state"));
}

function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("glyscreen", RECORD_FORMAT);
    request.onupgradeneeded = () => {
      const missing = TABLES.filter((table) => !request.result.objectStoreNames.contains(table));
      for (const table of missing) request.result.createObjectStore(table);
    };
    request.onblocked = () => (isBlocked = true); // by an earlier release, in a tab that is frozen
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      isBlocked = false;
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

async function transact(mode, work) {
  try {
    connection = connection ?? connect();
    // Strict: complete means on the disk, so a flat battery does not undo a save.
    const transaction = (await connection).transaction(TABLES, mode, { durability: "strict" });
    const outcome = work(transaction);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return outcome;
  } catch (error) {
    connection = undefined; // the browser may have closed it
    throw error;
  }
}

async function load(tables) {
  const requests = await transact("readonly", (transaction) =>
    tables.map((table) => transaction.objectStore(table)).map((rows) => [rows.getAllKeys(), rows.getAll()]),
  );
  requests.forEach(([{ result: keys }, { result: values }], place) => {
    stored[tables[place]] = new Map(keys.map((key, index) => [key, values[index]]));
    changeCounts[tables[place]]++;
  });
  afterLoading();
}

// All in one transaction, so that a draft goes only if its visit is saved.
async function flush() {
  isFlushDue = false;
  const changes = TABLES.flatMap((table) => [...unwritten[table]].map(([key, value]) => ({ table, key, value })));
  if (!changes.length) return;
  try {
    await transact("readwrite", (transaction) => {
      for (const { table, key, value } of changes) {
        if (value === undefined) transaction.objectStore(table).delete(key);
        else transaction.objectStore(table).put(value, key);
      }
    });
  } catch {
    setWriteState("failed");
    return;
  }
  for (const { table, key, value } of changes) {
    stored[table].set(key, value);
    if (unwritten[table].get(key) === value) unwritten[table].delete(key);
  }
  setWriteState(TABLES.some((table) => unwritten[table].size) ? "saving" : "saved");
  otherTabs?.postMessage([...new Set(changes.map(({ table }) => table))]);
}

export function write(table, key, value) {
  unwritten[table].set(key, value === undefined ? value : JSON.parse(JSON.stringify(value)));
  changeCounts[table]++;
  if (writeState === "saved") setWriteState("saving");
  if (!isFlushDue) writing = writing.then(flush);
  isFlushDue = true;
}

export const remove = (table, key) => write(table, key, undefined);
export const read = (table, key) => (unwritten[table].has(key) ? unwritten : stored)[table].get(key);
export const readAll = (table) => [...new Map([...stored[table], ...unwritten[table]]).values()].filter(Boolean);

function fingerprint() {
  const ids = [readAll("records").map(({ cells }) => cells.record_id), readAll("drafts").map(({ id }) => id)];
  return JSON.stringify([ids.map((each) => each.sort()), read("device", "exported"), read("device", "preferences")]);
}

// Read again what other tabs may have written. It gives up after a while, leaving what is in memory.
export function refresh(tables = TABLES) {
  const before = fingerprint();
  const loading = load(tables).then(
    () => before !== fingerprint() && storeEvents.dispatchEvent(new Event("outside-change")),
    () => setWriteState("failed"),
  );
  return Promise.race([loading.then(() => true), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false))]);
}

// `tidy` runs each time that storage has been read, before anything is shown.
export async function openStore(tidy) {
  afterLoading = tidy;
  if (!(await refresh())) setWriteState("failed");
  write("device", "opened", Date.now()); // finds a full disk before the first screening does
  otherTabs = window.BroadcastChannel && new BroadcastChannel("glyscreen");
  otherTabs?.addEventListener("message", ({ data }) => refresh(data));
  // A tab in the background may be frozen, and miss those messages.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
