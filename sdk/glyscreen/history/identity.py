"""Which of the records under one code are of one person.

A code that glyscreen made is one person. A survey's own numbers often start again in each village or household.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from glyscreen.columns.cells import CACHED_TEXTS, usable_value
from glyscreen.decision.answers import fold
from glyscreen.decision.fields import FIELD
from glyscreen.history.clock import day_of
from glyscreen.history.codes import read_code
from glyscreen.history.records import Cells, kind

Group = list[int]

PLACE = ("source_name", "village", "household")
TELLING = ("sex", "age", "height_cm")  # the answers that tell two people apart
SAME_HEIGHT_CM, SAME_AGE_YEARS = 5, 1
GUESSED_AGE_YEARS = 5  # under a code of ours, since many ages are estimates
MOST_SCREENINGS_A_DAY = 50  # any more under one code in one place make it a placeholder, such as 0
_fold = lru_cache(maxsize=CACHED_TEXTS)(fold)


def place_of(record: Cells) -> tuple[str, ...]:
    return tuple(_fold(record.get(name, "")) for name in PLACE)


def fullest_place(records: Sequence[Cells]) -> tuple[str, ...]:
    """With each part that any of them gives."""
    return tuple(map(max, zip(*map(place_of, records), strict=True)))


@lru_cache(maxsize=CACHED_TEXTS)
def _usable(name: str, text: str) -> float | None:
    return usable_value(FIELD[name], text)


def differ(one: Cells, other: Cells, age_years: float = SAME_AGE_YEARS) -> bool:
    """Whether two records are unlikely to be of one person."""
    days = [day_of(record.get("recorded_at", "")) for record in (one, other)]
    years = abs(days[0] - days[1]) / 365 if all(days) else 0
    for name, gap in zip(TELLING, (0, age_years + years, SAME_HEIGHT_CM), strict=True):
        first, second = _usable(name, one.get(name, "")), _usable(name, other.get(name, ""))
        if first is not None and second is not None and abs(first - second) > gap:
            return True
    return False


def _by_links(records: Sequence[Cells]) -> list[Group]:
    """A record belongs with those that it follows or replaces."""
    groups: dict[str, Group] = {}
    for position, record in enumerate(records):
        names = [record["record_id"], *record.get("replaces", "").split(), *record.get("follows", "").split()]
        own = groups.setdefault(names[0], [])
        own.append(position)
        for name in names[1:]:
            if (other := groups.setdefault(name, own)) is not own:
                own += other
                groups |= {key: own for key, group in groups.items() if group is other}
    return [sorted(group) for group in {id(group): group for group in groups.values()}.values()]


class _Splitter:
    def __init__(self, records: Sequence[Cells]) -> None:
        self._records = records
        self._replaced = {name for record in records for name in record.get("replaces", "").split()}

    def _counting(self, group: Group) -> list[Cells]:
        own = [self._records[position] for position in group]
        return [record for record in own if record["record_id"] not in self._replaced] or own

    def _rank(self, group: Group) -> tuple[bool, str, str]:
        """Screenings first. The order of arrival never counts."""
        return min((kind(r) != "screening", r.get("recorded_at", ""), r["record_id"]) for r in self._counting(group))

    def _place(self, group: Group) -> tuple[str, ...]:
        return fullest_place(self._counting(group))

    def _fitting(self, group: Group, people: Sequence[Group]) -> list[Group]:
        own = [record for record in self._counting(group) if not record.keys().isdisjoint(TELLING)]
        return [
            person
            for person in people
            if not (own and any(differ(*pair) for pair in product(own, self._counting(person))))
        ]

    def _in_one_place(self, groups: list[Group]) -> list[Group]:
        """A follow-up that could be of several people, or of none of them, stands alone."""
        ranked = sorted((self._rank(group), group) for group in groups)
        days = [day_of(time) for (is_follow_up, time, _), _ in ranked if not is_follow_up]
        if len(days) - len(set(days)) >= MOST_SCREENINGS_A_DAY:
            return groups
        people: list[Group] = []
        alone = []
        for (is_follow_up, _, _), group in ranked:
            fitting = self._fitting(group, people)
            if len(fitting) == 1:
                fitting[0].extend(group)
            elif fitting or (people and is_follow_up):
                alone.append(group)
            else:
                people.append(group)
        return people + alone

    def _joins_one_of(self, people: Sequence[Group], group: Group) -> bool:
        """A follow-up may leave out its source, but a screening from no named source is not from another's."""
        fitting = self._fitting(group, people) if len(people) < MOST_SCREENINGS_A_DAY else []
        if len(fitting) != 1 or not (self._rank(group)[0] or self._place(group)[0] == self._place(fitting[0])[0]):
            return False
        fitting[0].extend(group)
        return True

    def people(self) -> Iterator[Group]:
        by_place = defaultdict(list)
        for group in _by_links(self._records):
            by_place[self._place(group)].append(group)
        # Records that leave out part of the place join the one person that they can be of.
        known_at: dict[tuple[str, ...], list[Group]] = defaultdict(list)
        for place in sorted(by_place, key=lambda place: (place.count(""), place)):
            strangers = [group for group in by_place[place] if not self._joins_one_of(known_at[place], group)]
            for person in self._in_one_place(strangers):
                for vaguer in set(product(*((part, "") for part in place))) - {place}:
                    known_at[vaguer].append(person)
                yield person


def split_people(records: Sequence[Cells]) -> list[Group]:
    """The positions of each person's records. Each record must have a `record_id` of its own."""
    if len(records) == 1 or read_code(records[0].get("participant_code", "")):
        return [list(range(len(records)))]
    return sorted(map(sorted, list(_Splitter(records).people())))


def conflicts(records: Sequence[Cells]) -> bool:
    """Whether one person's visits disagree on who they are."""
    return any(differ(records[0], other, GUESSED_AGE_YEARS) for other in records[1:])
