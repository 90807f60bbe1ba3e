// Participant codes, and the other things that are drawn at random.

import { CODE_DIGITS, DAMM_TABLE, GROUP_DIGITS } from "../shared.js";

export const randomShare = () => crypto.getRandomValues(new Uint32Array(1))[0] / 2 ** 32;
const randomDigits = (count, base) =>
  Array.from({ length: count }, () => Math.floor(randomShare() * base).toString(base));
export const randomId = () => randomDigits(12, 36).join("");

const damm = (digits) => [...digits].reduce((state, digit) => Number(DAMM_TABLE[10 * state + Number(digit)]), 0);
const grouped = (digits) => digits.match(new RegExp(`.{${GROUP_DIGITS}}`, "g")).join("-");

export function newCode() {
  const digits = [1 + Math.floor(randomShare() * 9), ...randomDigits(CODE_DIGITS - 2, 10)].join("");
  return grouped(digits + damm(digits));
}

// The standard spelling of a code's digits, or null if they are no code.
export const checkedCode = (digits) =>
  digits.length === CODE_DIGITS && /^\d+$/.test(digits) && damm(digits) === 0 ? grouped(digits) : null;
