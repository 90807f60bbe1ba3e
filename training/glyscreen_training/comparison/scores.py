"""Measures of held-out predictions. With two classes, the second is the case."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from glyscreen.statistics import ranking
from glyscreen_training.comparison.harness import Fold
from glyscreen_training.methods.base import Array

_SUREST = 0.001  # a forest says 0 and 1, whose log odds are infinite


class ScoreInterval(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.3f}-{self.high:.3f})"


def interval(values: Sequence[float] | Array, folds: int, floor: float = 0) -> ScoreInterval:
    """A 95 % interval for the mean of folds' scores.

    Folds share training rows, so the variance has Nadeau and Bengio's correction: repeats cannot shrink it to nothing.
    """
    mean = float(np.mean(values))
    error = math.sqrt(np.var(values, ddof=1) * (1 / len(values) + 1 / (folds - 1)))
    margin = float(stats.t.ppf(0.975, len(values) - 1)) * error
    return ScoreInterval(mean, max(floor, mean - margin), min(1.0, mean + margin))


def forecasts(folds: Sequence[Fold]) -> tuple[Array, Array]:
    """Whether each event happened, and its probability: being a case, or with more classes, being each of them."""
    probabilities = np.concatenate([fold.probabilities for fold in folds])
    happened = np.concatenate([fold.truth for fold in folds])[:, None] == np.arange(probabilities.shape[1])
    first = int(probabilities.shape[1] == 2)
    return happened[:, first:], probabilities[:, first:].clip(0, 1)


def auc(fold: Fold) -> float:
    """With more than two classes, the mean of each against the rest."""
    happened, probabilities = forecasts([fold])
    return float(np.mean(list(map(ranking.auc, happened.T, probabilities.T))))


def accuracy(fold: Fold) -> float:
    return float(np.mean(fold.truth == fold.predictions))


def mean_auc(folds: Sequence[Fold]) -> float:
    return float(np.mean([auc(fold) for fold in folds]))


def mean_accuracy(folds: Sequence[Fold]) -> float:
    return float(np.mean([accuracy(fold) for fold in folds]))


def brier(folds: Sequence[Fold]) -> float:
    happened, probabilities = forecasts(folds)
    return float(np.mean((probabilities - happened) ** 2))


def calibration_slope(folds: Sequence[Fold]) -> float:
    """1 is right; below 1, the probabilities are too sure of themselves."""
    happened, probabilities = forecasts(folds)
    log_odds = logit(probabilities.clip(_SUREST, 1 - _SUREST)).reshape(-1, 1)
    if log_odds.std() < 0.01:
        return math.nan
    return float(LogisticRegression(C=1e4, max_iter=1000).fit(log_odds, happened.ravel()).coef_[0, 0])


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan


class Confusion(NamedTuple):
    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @classmethod
    def of(cls, folds: Sequence[Fold]) -> "Confusion":
        counts = sum(np.bincount(2 * fold.truth + fold.predictions, minlength=4) for fold in folds)
        return cls(*np.asarray(counts)[::-1].tolist())

    def measures(self) -> dict[str, float]:
        found, missed, false_alarms, cleared = self
        sensitivity, specificity = _ratio(found, found + missed), _ratio(cleared, cleared + false_alarms)
        return {
            "Accuracy": (found + cleared) / sum(self),
            "Sensitivity": sensitivity,
            "Specificity": specificity,
            "Positive likelihood ratio": _ratio(sensitivity, 1 - specificity),
            "Negative likelihood ratio": _ratio(1 - sensitivity, specificity),
            "Positive predictive value": _ratio(found, found + false_alarms),
            "Negative predictive value": _ratio(cleared, cleared + missed),
            "F-score": _ratio(2 * found, 2 * found + missed + false_alarms),
            "F-score of the negative class": _ratio(2 * cleared, 2 * cleared + missed + false_alarms),
            "G-mean": math.sqrt(sensitivity * specificity),
        }
