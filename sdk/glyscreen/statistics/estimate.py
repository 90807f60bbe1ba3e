"""A proportion and its 95 % interval under a survey's design: a linearised variance and logit limits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats

CONFIDENCE = 0.95
NORMAL_QUANTILE = 1.959964


class Estimate(NamedTuple):
    share: float
    standard_error: float
    low: float
    high: float
    people: int
    cases: int


def t_quantile(freedom: int) -> float:
    """Student's two-sided quantile. With t = sqrt(freedom) tan(angle), the density is cos(angle) ** (freedom - 1)."""
    angles = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(freedom)), 20_001)
    area = np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * area[-1], area, angles[1:]))


def wilson(share: float, size: float, quantile: float = NORMAL_QUANTILE) -> tuple[float, float]:
    pull = quantile**2 / size
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((share + pull / 2 - half) / (1 + pull), 0), min((share + pull / 2 + half) / (1 + pull), 1)


def limits_by_part(is_case: Mask, weights: Floats, part: NDArray[np.intp]) -> tuple[float, float]:
    """For parts sampled at very different rates, where a thin part's few cases say little about its variance.

    Each part has Wilson's limits with a continuity correction, and their distances from its share add in squares
    (Zou and Donner's MOVER). So a part with no case seen still leaves room for the cases that it may hold.
    """
    total = float(weights.sum())
    share = float(weights @ is_case) / total
    below = above = 0.0
    for own in (part == each for each in np.unique(part)):
        own_total, squares = float(weights[own].sum()), float(weights[own] @ weights[own])
        own_share, size = float(weights[own] @ is_case[own]) / own_total, own_total**2 / squares
        low, high = wilson(max(own_share - 0.5 / size, 0), size)[0], wilson(min(own_share + 0.5 / size, 1), size)[1]
        below += (own_total / total * (own_share - low)) ** 2
        above += (own_total / total * (high - own_share)) ** 2
    return max(share - math.sqrt(below), 0), min(share + math.sqrt(above), 1)


class Design:
    """Clusters are taken as drawn with replacement within strata. With none given, each person is a cluster."""

    def __init__(self, people: int, strata: Sequence[str] | None = None, clusters: Sequence[str] | None = None) -> None:
        stratum = np.zeros(people, np.int64) if strata is None else np.unique(strata, return_inverse=True)[1]
        cluster = np.arange(people) if clusters is None else np.unique(clusters, return_inverse=True)[1]
        # Surveys often number their clusters afresh in each stratum.
        pairs = stratum.astype(np.int64) * people + cluster
        _, member, self._cluster = np.unique(pairs, return_index=True, return_inverse=True)
        self._stratum = stratum[member]
        self._sizes = np.bincount(self._stratum)
        self.freedom = len(member) - len(self._sizes)
        self.lone_clusters = int((self._sizes == 1).sum())
        self._quantile = t_quantile(max(self.freedom, 1))

    def proportion(self, is_case: Mask, weights: Floats, among: NDArray[np.intp]) -> Estimate:
        """`among` lists a subgroup's people. Clusters that hold none of them still count towards the variance."""
        is_case, weights = is_case[among], weights[among]
        total = float(weights.sum())
        share = min(float(weights[is_case].sum()) / total, 1)
        clusters, cluster = np.unique(self._cluster[among], return_inverse=True)
        scores = np.bincount(cluster, weights * (is_case - share)) / total  # Taylor linearisation
        sums, squares = (np.bincount(self._stratum[clusters], each, len(self._sizes)) for each in (scores, scores**2))
        # A stratum's only cluster is compared with the grand mean, zero, which errs on the wide side.
        spread = np.where(self._sizes > 1, (self._sizes * squares - sums**2) / np.maximum(self._sizes - 1, 1), squares)
        error = math.sqrt(max(spread.sum(), 0))
        people, cases = int((weights > 0).sum()), int((weights[is_case] > 0).sum())
        if cases in (0, people) or error < 1e-7:
            # The data show no spread, so the interval rests on Kish's effective sample size.
            low, high = wilson(share, total**2 / float(weights @ weights), self._quantile)
        else:
            logit, half = math.log(share / (1 - share)), self._quantile * error / (share * (1 - share))
            low, high = ((1 + math.tanh((logit + side * half) / 2)) / 2 for side in (-1, 1))
        return Estimate(share, error, low, high, people, cases)
