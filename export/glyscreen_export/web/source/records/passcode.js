// The worker's passcode, which protects the store's key. It is kept nowhere, so nobody can look it up or reset it.

import { keyFromText, newKeyText, protect, unprotect } from "./sealing.js";
import { refresh, storeLock, useStoreKey } from "./store.js";

// Each gives whether it worked.
export async function unlock(passcode) {
  const keyText = await unprotect(passcode, storeLock());
  if (keyText) await useStoreKey(await keyFromText(keyText));
  return Boolean(keyText);
}

// `old` is needed if there is a passcode already.
export async function choosePasscode(passcode, old = "") {
  const before = storeLock();
  const keyText = before ? await unprotect(old, before) : newKeyText();
  if (!keyText) return false;
  const [key, newLock] = await Promise.all([keyFromText(keyText), protect(passcode, keyText)]);
  await refresh();
  if (!before && storeLock()) return false; // another tab has just chosen one
  await useStoreKey(key, newLock);
  return true;
}
