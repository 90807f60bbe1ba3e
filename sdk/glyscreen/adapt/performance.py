"""How a threshold and a calibration perform on people with blood results, with 95 % intervals."""

import math
from typing import NamedTuple

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats
from glyscreen.statistics.estimate import NORMAL_QUANTILE, wilson


class Proportion(NamedTuple):
    value: float
    low: float
    high: float


def performance(risk: Floats, flagged: Mask, is_case: Mask, weights: Floats) -> dict[str, Proportion]:
    hit_rate = proportion(is_case[flagged], weights[flagged])
    observed = float(weights @ is_case)
    ratio = observed / float(weights @ risk)
    spread = math.exp(NORMAL_QUANTILE * math.sqrt(weights**2 @ (is_case - risk * ratio) ** 2) / observed)
    return {
        "sensitivity": proportion(flagged[is_case], weights[is_case]),
        "share_flagged": proportion(flagged, weights),
        "strips_per_case": Proportion(
            *(1 / rate if rate > 0 else math.inf for rate in (hit_rate.value, hit_rate.high, hit_rate.low))
        ),
        "observed_over_expected": Proportion(ratio, ratio / spread, ratio * spread),
    }


def proportion(hits: Mask, weights: Floats) -> Proportion:
    """Wilson's interval, on Kish's effective number of people."""
    if not len(hits):
        return Proportion(0, 0, 1)
    share = min(1.0, float(weights @ hits / weights.sum()))
    return Proportion(share, *wilson(share, float(weights.sum() ** 2 / (weights @ weights))))
