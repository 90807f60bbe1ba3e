"""Group a file's rows into people, by participant code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from glyscreen.columns.rows import MISALIGNED_SEX, listed
from glyscreen.columns.visits import is_follow_up, merge_visits, split_people
from glyscreen.decision.answers import fold


class Joiner:
    """Holds the visits that it is given as tuples of text, in the order of `names`, which take little memory."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._code = names.index("participant_code")
        self._visits: dict[str, list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
        self.notes: list[str] = []
        """Filled in by `people`."""

    def add(self, row: int, texts: tuple[str, ...]) -> None:
        if MISALIGNED_SEX not in texts:  # another visit must not make such a row look whole
            self._visits[fold(texts[self._code])].append((row, texts))

    def people(self) -> Iterator[tuple[list[int], Mapping[str, str]]]:
        """The rows and the merged record of each person who has more than one row."""
        shared, orphans, joined_rows, joined_people = [], [], 0, 0
        for code, entries in self._visits.items():
            visits = [
                {name: text for name, text in zip(self._names, texts, strict=True) if text} for _, texts in entries
            ]
            people = split_people(visits)
            if len(people) > 1:
                shared.append(code)
            if all(map(is_follow_up, visits)):
                orphans.append(code)
            for person in people:
                if len(person) > 1:
                    joined_rows, joined_people = joined_rows + len(person), joined_people + 1
                    yield [entries[n][0] for n in person], merge_visits([visits[n] for n in person])
        if joined_people:
            self.notes.append(f"Joined {joined_rows:,} rows into {joined_people:,} people by participant code.")
        if shared:
            self.notes.append(f"Kept apart, as different people seem to share one code: {listed(shared)}.")
        if orphans:
            self.notes.append(f"A follow-up visit but no screening in this file: {listed(orphans)}.")
