// Encrypt text with AES-GCM, under a key or a passphrase. Opening it fails if the key is wrong or a byte has changed.

const ROUNDS = 600000; // of PBKDF2 with SHA-256, to slow down guessing
const AES = { name: "AES-GCM", length: 256 };
const USES = /** @type {KeyUsage[]} */ (["encrypt", "decrypt"]);
export const SHORTEST_SECRET = 8;

const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));
const bytesOf = (text) => new TextEncoder().encode(text);
const toBase64 = (bytes) => btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text) => Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0));

export const newKeyText = () => toBase64(randomBytes(AES.length / 8));
export const keyFromText = (text) => crypto.subtle.importKey("raw", fromBase64(text), AES, false, USES);

export async function seal(key, text) {
  const iv = randomBytes(12);
  return { iv, data: await crypto.subtle.encrypt({ ...AES, iv }, key, bytesOf(text)) };
}

export async function unseal(key, { iv, data }) {
  return new TextDecoder().decode(await crypto.subtle.decrypt({ ...AES, iv }, key, data));
}

// Keyboards differ in how they compose an accent, and some add a space after a word.
async function keyFromPassphrase(passphrase, salt) {
  const typed = await crypto.subtle.importKey("raw", bytesOf(passphrase.normalize("NFKC").trim()), "PBKDF2", false, [
    "deriveKey",
  ]);
  return crypto.subtle.deriveKey(
    { name: "PBKDF2", hash: "SHA-256", salt, iterations: ROUNDS },
    typed,
    AES,
    false,
    USES,
  );
}

// An object of texts, fit for JSON.
export async function protect(passphrase, text) {
  const salt = randomBytes(16);
  const { iv, data } = await seal(await keyFromPassphrase(passphrase, salt), text);
  return { salt: toBase64(salt), iv: toBase64(iv), data: toBase64(data) };
}

// Undefined if the passphrase is wrong.
export async function unprotect(passphrase, { salt, iv, data }) {
  const key = await keyFromPassphrase(passphrase, fromBase64(salt));
  return unseal(key, { iv: fromBase64(iv), data: fromBase64(data) }).catch(() => undefined);
}
