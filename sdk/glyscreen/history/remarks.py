"""What a user should hear of how records were put together into people."""

from collections.abc import Iterable, Iterator

from glyscreen.errors import listed
from glyscreen.history.people import People


class Remarks:
    def __init__(self) -> None:
        self._conflicting: list[str] = []
        self._rivals: list[str] = []
        self._shared: dict[str, None] = {}

    def add(self, people: People) -> People:
        self._conflicting += people.conflicting
        if (has_rivals := people.any(people.standing("same_visit"))).any():
            self._rivals += people.codes()[has_rivals].tolist()
        self.add_shared(people.shared.values())
        return people

    def add_shared(self, labels: Iterable[str]) -> None:
        self._shared |= dict.fromkeys(label.rpartition("/")[0] for label in labels)

    def __iter__(self) -> Iterator[str]:
        if self._conflicting:
            yield f"Kept as one person, though their visits differ in sex, age or height: {listed(self._conflicting)}."
        if self._rivals:
            yield f"Two versions of one visit both count, until you correct it again, for: {listed(self._rivals)}."
        if self._shared:
            yield f"Kept apart, as different people seem to share one code: {listed(list(self._shared))}."
