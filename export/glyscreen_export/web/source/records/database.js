// The app's one IndexedDB database.

// A later release must go on reading every earlier format.
// This is also the database's version, which shuts out an earlier release that would not see the newer records.
export const RECORD_FORMAT = 3;
// `visits` holds format 1 and `records` format 2, until they have been migrated.
export const TABLES = ["packs", "contacts", "drafts", "summaries", "device", "records", "visits"];
const DATABASE = "glyscreen";

let connection;
let isBlocked = false;

export const waitsForOtherTab = () => isBlocked;

function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, RECORD_FORMAT);
    request.onupgradeneeded = () => {
      const missing = TABLES.filter((table) => !request.result.objectStoreNames.contains(table));
      for (const table of missing) request.result.createObjectStore(table);
    };
    request.onblocked = () => (isBlocked = true); // by an earlier release, in a tab that is frozen
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      isBlocked = false;
      request.result.onversionchange = ({ newVersion }) => {
        request.result.close();
        if (newVersion === null) location.reload(); // it is being deleted, so this tab's passcode is void too
      };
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

// For each table, a Map of its rows.
export async function getRows(tables) {
  const requests = await transact("readonly", (transaction) =>
    tables.map((table) => transaction.objectStore(table)).map((rows) => [rows.getAllKeys(), rows.getAll()]),
  );
  return requests.map(([keys, rows]) => new Map(keys.result.map((key, place) => [key, rows.result[place]])));
}

// All or none. A change with no row is a removal.
export function putRows(changes) {
  return transact("readwrite", (transaction) => {
    for (const { table, key, row } of changes) {
      if (row === undefined) transaction.objectStore(table).delete(key);
      else transaction.objectStore(table).put(row, key);
    }
  });
}

export const deleteDatabase = () => indexedDB.deleteDatabase(DATABASE);
