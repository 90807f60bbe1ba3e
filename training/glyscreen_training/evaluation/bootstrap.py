"""A bootstrap in which every statistic is built from weighted totals, so all resamples take one matrix product."""

import math
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from glyscreen.adapt.performance import proportion
from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats

RESAMPLES = 2000
# People are dealt at random into this many bundles, and bundles are resampled. The spread of a total is the same
# on average, and the cost no longer multiplies people by resamples.
BUNDLES = 1000


class Interval(TypedDict):
    """A figure and its 95 % interval. None is a figure that these people cannot give."""

    value: float | None
    low: float | None
    high: float | None


class Bootstrap:
    """A statistic is an array: its value in the sample itself, then in each resample. Differences are thus paired."""

    def __init__(self, weights: Floats) -> None:
        random, bundles = np.random.default_rng(0), min(BUNDLES, len(weights))
        self.weights = weights / weights.mean()
        self._bundle = random.permutation(len(weights)) % bundles
        draws = random.integers(bundles, size=(RESAMPLES, bundles)) + bundles * np.arange(RESAMPLES)[:, None]
        self._times_drawn = np.vstack(
            [np.ones(bundles), np.bincount(draws.ravel(), None, draws.size).reshape(draws.shape)]
        )

    def total(self, values: NDArray[Any]) -> Floats:
        return np.asarray(self._times_drawn @ np.bincount(self._bundle, self.weights * values))

    def ratio(self, above: NDArray[Any], below: NDArray[Any]) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.total(above) / self.total(below)

    def share(self, hits: NDArray[Any], among: NDArray[Any]) -> Interval:
        """Resamples of all or none never vary, so those get Wilson's interval."""
        shares = self.ratio(hits * among, among)
        if shares[0] in (0, 1):
            counted = among > 0
            return _rounded(*proportion(hits[counted] > 0, (self.weights * among)[counted]))
        return interval(shares)

    def auc(self, scores: Floats, is_case: Mask, among: Mask) -> Floats:
        """Resampled through each person's placement among the other class (DeLong 1988), exact to first order."""
        cases, others = is_case & among, ~is_case & among
        _, level = np.unique(scores, return_inverse=True)
        case_weight, other_weight = (np.bincount(level, self.weights * group) for group in (cases, others))
        if not (cases.any() and others.any()):
            return np.full(RESAMPLES + 1, math.nan)
        others_below = (np.cumsum(other_weight) - other_weight / 2) / other_weight.sum()
        cases_above = 1 - (np.cumsum(case_weight) - case_weight / 2) / case_weight.sum()
        by_cases = self.ratio(others_below[level] * cases, cases)
        by_others = self.ratio(cases_above[level] * others, others)
        return np.asarray(np.clip(by_cases + by_others - by_cases[0], 0, 1))


def interval(statistic: Floats) -> Interval:
    resamples = statistic[1:][~np.isnan(statistic[1:])]
    if not (math.isfinite(statistic[0]) and len(resamples)):
        return Interval(value=None, low=None, high=None)
    return _rounded(statistic[0], *np.quantile(resamples, [0.025, 0.975], method="nearest"))


def with_interval(figure: Interval, style: str) -> str:
    """Such as 0.812 (0.783-0.840). `style` is a format specification."""
    value, low, high = ("n/a" if each is None else format(each, style) for each in figure.values())
    if figure["value"] is None:
        return value
    return f"{value} ({low.removesuffix('%')}{' to ' if low[0] in '+-' else '-'}{high})"


def _rounded(*figures: float) -> Interval:
    value, low, high = (round(float(figure), 5) if math.isfinite(figure) else None for figure in figures)
    return Interval(value=value, low=low, high=high)
