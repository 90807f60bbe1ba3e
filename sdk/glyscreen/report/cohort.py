"""What the report needs to know of each person and of each visit, as columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.decision.outcome import Mask, Outcomes, outcomes
from glyscreen.files.block import Column
from glyscreen.history.clock import UNDATED, day_of
from glyscreen.history.fold import fold
from glyscreen.history.needs import NEEDS, REFERRALS
from glyscreen.history.people import NOBODY, People
from glyscreen.history.records import SAMPLING
from glyscreen.history.state import CLOSED
from glyscreen.history.summary import Rounds
from glyscreen.model.program.network import Floats
from glyscreen.register.listing import FOR_DUE, DueList
from glyscreen.report.groups import Grouping
from glyscreen.report.indicators import OUTPUTS, indicators, is_low_and_well
from glyscreen.report.period import Period
from glyscreen.report.visits import visit_facts
from glyscreen.screener import Screener

OWN_GROUPS = ("sex", "age", "month")
"""What `CohortTable.grouping` gives without a column of text."""


def column(answers: Floats, name: str) -> Floats:
    return answers[:, list(FIELD).index(name)]


class CohortTable:
    """Columns that grow a page at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._texts: dict[str, list[Column]] = defaultdict(list)

    def add(self, kept: Mask, numbers: Mapping[str, NDArray[Any]], texts: Mapping[str, Column]) -> None:
        """The two are named apart, since a user's column may have any name."""
        for name, values in numbers.items():
            self._numbers[name].append(values[kept])
        for name, cells in texts.items():
            self._texts[name].append(cells.take(np.flatnonzero(kept)).compact())

    def __getitem__(self, name: str) -> NDArray[Any]:
        parts = self._numbers[name]
        if len(parts) != 1:
            parts[:] = [np.concatenate(parts) if parts else np.zeros(0, np.int8)]
        return parts[0]

    def text(self, name: str) -> Column:
        return Column.joined(self._texts[name])

    def grouping(self, name: str) -> Grouping:
        if name in ("sex", "age"):
            return (Grouping.of_sex if name == "sex" else Grouping.of_age)(self[name])
        return Grouping.of_months(self["day"]) if name == "month" else Grouping.of_text(name, self.text(name))


def _first_usable(rounds: Rounds, name: str) -> NDArray[np.float32]:
    """For each visit, the answer in its round."""
    values = column(rounds.folded.answers, name)
    source = rounds.first_where((values >= 0) & (values <= FIELD[name].high))
    return np.where(source == NOBODY, UNKNOWN, values[source]).astype(np.float32)


def _is_among(need: NDArray[Any], names: Iterable[str]) -> Mask:
    return np.isin(need, [list(NEEDS).index(name) for name in names])


def _referrals(rounds: Rounds) -> dict[str, NDArray[Any]]:
    """For each person, today: the most pressing need, and for a referral its date and whether a strip is in doubt."""
    folded, people = rounds.folded, rounds.folded.people
    need = folded["listed"][people.lasts].astype(np.int8)
    is_open = [_is_among(need, [name]) for name in REFERRALS]
    opens, low_and_well = folded["opens.clinic_today"], is_low_and_well(rounds)
    closed_at = people.last_where(folded["state.due.clinic_today"] == CLOSED)
    return {
        "need": need,
        "due": np.select(is_open, [folded[f"state.due.{name}"][people.lasts] for name in REFERRALS]).astype(np.int32),
        "low_and_well": is_open[0] & (people.last_where(opens & ~low_and_well) <= closed_at),
    }


class Screened:
    """`people` has those screened in the period, with all that followed in that round. `visits` has the period's.

    Someone known only from a clinic's finding is left out, and counted in `unmatched`.
    """

    def __init__(
        self,
        pages: Iterable[People],
        screener: Screener,
        for_clinic: DueList,
        keep: Sequence[str] = (),
        period: Period = Period(),  # noqa: B008
    ) -> None:
        """`for_clinic` is given everyone, whatever the period. `keep` names further columns."""
        self.screener, self.period, self._keep = screener, period, dict.fromkeys(("village", *keep))
        self.people, self.visits = CohortTable(), CohortTable()
        self.recorded_days: set[int] = set()
        """Of every record, be it withdrawn or corrected since."""
        self.unmatched = self.undated_visits = self.strips_ever = self.screened_ever = self.waiting_elsewhere = 0
        for people in pages:
            rounds = Rounds(fold(people, screener, *dict.fromkeys((*FOR_DUE, *OUTPUTS))), period.last_day)
            for_clinic.add(rounds.folded)
            self._add(rounds)

    def _add(self, rounds: Rounds) -> None:
        folded, people, visits = rounds.folded, rounds.folded.people, rounds.folded.people.visits
        found = outcomes(folded.answers)
        facts = visit_facts(rounds, found)
        counted = indicators(rounds, self.screener.model, found, facts)
        of_round = {name: _first_usable(rounds, name) for name in ("sex", "age")}
        texts = {name: rounds.column(name) for name in self._keep}
        is_matched = people.any(facts["answered"] > 0) | ~people.any(visits.filled("clinic_outcome"))
        matched = is_matched[people.person_of]
        self.visits.add(
            matched & self.period.holds(rounds.days),
            {**facts, **counted, **of_round, "day": rounds.days},
            texts | {f"own {name}": visits[name] for name in ("worker", "seen_model")},
        )

        first_pressure = rounds.first_where(facts["has_pressure"] > 0)[rounds.starts]
        of_person: dict[str, NDArray[Any]] = {name: values[rounds.starts] for name, values in of_round.items()}
        of_person |= {name: people.any(rounds.is_own & (values > 0)) for name, values in counted.items()}
        of_person["diabetes_confirmed"] &= folded["state.confirmed"][people.lasts]  # a later finding can undo it
        of_person |= _referrals(rounds) | {
            "day": rounds.days[rounds.starts],
            "answers": rounds.answers().astype(np.float32),  # as the model takes them, in half the memory
            "first_pressure_raised": (first_pressure != NOBODY) & (facts["raised_pressure"][first_pressure] > 0),
            "unusable_blood": folded["state.why.unusable_blood_result"][people.lasts],
        }
        texts |= {name: rounds.column(name) for name in (*SAMPLING, "seen_model")}
        texts = {name: cells.take(rounds.starts) for name, cells in texts.items()}
        in_period = self.period.holds(of_person["day"])
        self.people.add(is_matched & in_period, of_person, texts)

        self.recorded_days.update(map(day_of, people.records["recorded_at"].texts))
        self.waiting_elsewhere += int((_is_among(of_person["need"], REFERRALS) & ~in_period).sum())
        self.unmatched += int((~is_matched).sum())
        self.undated_visits += int((matched & (rounds.days == UNDATED)).sum())
        self.strips_ever += int(facts["strips"].sum())
        self.screened_ever += int((matched & rounds.begins).sum())

    def __len__(self) -> int:
        return len(self["day"])

    def __getitem__(self, fact: str) -> NDArray[Any]:
        """For each person, one of the indicators or another of the facts above."""
        return self.people[fact]

    def cells(self, name: str) -> list[str]:
        return list(self.people.text(name).cells())

    def needs(self, *needs: str) -> Mask:
        """Those for whom one of these is the most pressing."""
        return _is_among(self["need"], needs)

    def flagged_by_own_model(self) -> tuple[int, int]:
        """How many were flagged, and how many scored, of those whom no other model than the report's decided on."""
        own = self.people.text("seen_model").mapped(("", self.screener.model.version).__contains__, bool)
        return (int((own & self["flagged"]).sum()), int((own & self.found.eligible).sum())) if own.any() else (0, 0)

    @property
    def answers(self) -> Floats:
        return self["answers"]

    @cached_property
    def found(self) -> Outcomes:
        return outcomes(self.answers)
