// Where a person lives, by the earliest of their records to say so, as in the register.
// A finding may have no place, and a follow-up on another phone may have that phone's.
// It takes their folded visits, or their records if every visit was withdrawn.
export function placeOf(visits, records = []) {
  const counting = visits.length ? visits.map(({ record }) => record) : records;
  const earliest = (name) => counting.find((record) => record[name])?.[name];
  return { village: earliest("village"), household: earliest("household") };
}
