"""Estimates for a sample and for its groups, or none where a group's interval could not be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats
from glyscreen.statistics.estimate import Design, Estimate, limits_by_part
from glyscreen.statistics.response import NEARLY_EVERYONE, scaled
from glyscreen.statistics.sampling import Sample, unflagged_unseen

LEAST_MEASURED = 30  # the US NCHS presents no proportion from fewer
# A group is shown only with five cases. Where few are to be expected, only those that drew too many would be.
LEAST_EXPECTED_CASES = 8
THINNED = 0.8  # the unflagged are a sample of their own if they were tested at under this share of the flagged's rate
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Subgroups:
    """Those with a weight count. Those `measured` stand for others."""

    design: Design
    weights: Floats
    measured: Mask

    def _enough(self, is_case: Mask, groups: Sequence[Rows]) -> list[bool]:
        return [bool(self.measured[rows].sum() >= LEAST_MEASURED) for rows in groups]

    def _estimate(self, is_case: Mask, rows: Rows) -> Estimate:
        return self.design.proportion(is_case, self.weights, rows[self.weights[rows] > 0])

    def overall(self, is_case: Mask) -> Estimate:
        return self._estimate(is_case, np.arange(len(is_case)))

    def by_group(self, is_case: Mask, member: Rows, groups: int) -> Iterator[Estimate | None]:
        order = np.argsort(member.astype(np.min_scalar_type(groups)), kind="stable")  # small numbers sort fastest
        own = np.split(order, np.bincount(member, minlength=groups).cumsum()[:-1])
        for rows, is_enough in zip(own, self._enough(is_case, own), strict=True):
            yield self._estimate(is_case, rows) if is_enough else None


@dataclass(frozen=True, eq=False)
class _BloodSubgroups(Subgroups):
    """In each group the tested stand for its own undiagnosed adults. The diagnosed stand for themselves."""

    sample: Sample
    diagnosed: Mask
    is_thinned: bool

    def _rests_on_audit(self, is_case: Mask) -> bool:
        return self.is_thinned and is_case is not self.diagnosed  # everyone is asked about a diagnosis

    def _lacks_unflagged(self, rows: Rows) -> bool:
        tested, eligible, flagged = self.measured[rows], self.sample.eligible[rows], self.sample.flagged[rows]
        is_nearly_all_flagged = (eligible & flagged).sum() >= NEARLY_EVERYONE * eligible.sum()
        return not is_nearly_all_flagged and bool(unflagged_unseen(tested, eligible, flagged))

    def _enough(self, is_case: Mask, groups: Sequence[Rows]) -> list[bool]:
        risk, cases = self.sample.risk * self.measured, is_case & (self.weights > 0)
        all_risk, all_cases = risk.sum(), cases.sum()

        def expected(rows: Rows) -> float:
            """At the other groups' rate, so that a group's own luck cannot get it shown, unless it is the most."""
            own = risk[rows].sum()
            if 2 * own >= all_risk:
                return float(cases[rows].sum())
            return float(own * (all_cases - cases[rows].sum()) / (all_risk - own))

        least = LEAST_EXPECTED_CASES * self._rests_on_audit(is_case)
        return [
            is_enough and expected(rows) >= least and not self._lacks_unflagged(rows)
            for rows, is_enough in zip(groups, super()._enough(is_case, groups), strict=True)
        ]

    def _estimate(self, is_case: Mask, rows: Rows) -> Estimate:
        eligible, flagged, base = self.sample.eligible[rows], self.sample.flagged[rows], self.sample.base_weights[rows]
        own = self.weights[rows]
        if self.is_thinned:
            own = scaled(own, base, eligible & flagged) + scaled(own, base, eligible & ~flagged)
        own = np.where(eligible, scaled(own, base, eligible), self.weights[rows])
        weights, counts = np.zeros(len(is_case)), own > 0
        weights[rows] = own
        estimate = self.design.proportion(is_case, weights, rows[counts])
        if not self._rests_on_audit(is_case):
            return estimate
        low, high = limits_by_part(is_case[rows[counts]], own[counts], (eligible * (1 + flagged))[counts])
        return estimate._replace(low=min(low, estimate.low), high=max(high, estimate.high))


def of_blood_sample(sample: Sample, diagnosed: Mask, design: Design) -> Subgroups:
    tested = sample.weights > 0
    of_flagged, of_others = (
        (tested & part).sum() / max((sample.eligible & part).sum(), 1) for part in (sample.flagged, ~sample.flagged)
    )
    weights = np.where(diagnosed, sample.base_weights, sample.weights)
    return _BloodSubgroups(design, weights, tested, sample, diagnosed, bool(of_others < THINNED * of_flagged))
