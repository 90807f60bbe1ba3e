"""The adults whom a model is adapted to, and why their blood results may not be enough."""

import math
from dataclasses import dataclass

import numpy as np

from glyscreen.adapt.calibration import CASES_FOR_INTERCEPT
from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats
from glyscreen.statistics.ranking import auc
from glyscreen.statistics.sampling import Sample


@dataclass(frozen=True, eq=False)
class Adults:
    """Those who get a risk. `weights` is for blood results, and zero without one; `stands_for` is for strips."""

    risk: Floats
    age: Floats
    unwell: Mask
    is_case: Mask
    weights: Floats
    stands_for: Floats

    def __len__(self) -> int:
        return len(self.risk)

    def __getitem__(self, chosen: Mask) -> "Adults":
        return Adults(*(column[chosen] for column in vars(self).values()))

    @property
    def tested(self) -> "Adults":
        return self[self.weights > 0]

    def flagged(self, risk: Floats, cut: float) -> Mask:
        return self.unwell | (risk >= cut)

    def share_flagged(self, risk: Floats, cut: float) -> float:
        return float(np.average(self.flagged(risk, cut), weights=self.stands_for))

    def folds(self, count: int) -> list[Mask]:
        """Seeded, with the cases spread evenly."""
        shuffled = np.random.default_rng(0).permutation(len(self))
        order = shuffled[np.argsort((self.is_case & (self.weights > 0))[shuffled], kind="stable")]
        fold = np.argsort(order) % count
        return [fold == each for each in range(count)]


def eligible_share(sample: Sample) -> float:
    """The share of all people who get a risk. A blood sample's weights may leave out everyone else."""
    weights = sample.base_weights
    return float(np.average(sample.eligible, weights=weights if weights[~sample.eligible].any() else None))


def obstacle(sample: Sample, tested: Adults) -> str | None:
    """Why these blood results cannot set a calibration or a sensitivity, and what would help."""
    people, cases = len(tested), int(tested.is_case.sum())
    if sample.bias:
        return f"{sample.bias} {sample.cure}" if people else sample.bias
    if cases < CASES_FOR_INTERCEPT:
        rate = (cases + 1) / (people + 1 / tested.risk.mean())  # leans on the model's own estimate while cases are few
        return (
            f"Too few cases: {cases} among {people} people tested, and {CASES_FOR_INTERCEPT} are needed. "
            f"Test about {math.ceil((CASES_FOR_INTERCEPT - cases) / rate / 10) * 10} more people."
        )
    if people - cases < CASES_FOR_INTERCEPT:
        return f"{cases} of the {people} tested are in the diabetes range. Check the unit, and who was tested."
    if auc(tested.is_case, tested.risk, tested.weights) <= 0.5:
        return "The model ranks these people no better than chance. Check the columns, or train on this file."
    return None
