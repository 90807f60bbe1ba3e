// Names and phone numbers. They are no part of a record, so no export of records can hold them.

import { CONTACT_COLUMNS } from "../shared.js";
import { packedTable } from "./packs.js";

export const contactTable = packedTable("contacts", ({ code }) => code);

export const contactOf = (code) => contactTable.all().get(code) ?? {};
export const contactIn = (typed) =>
  Object.fromEntries(CONTACT_COLUMNS.map((name) => [name, typed[name]?.trim() ?? ""]));

export function keepContact(code, typed) {
  const [old, contact] = [contactOf(code), typed].map(contactIn);
  if (CONTACT_COLUMNS.some((name) => old[name] !== contact[name])) contactTable.add([{ code, ...contact }]);
}
