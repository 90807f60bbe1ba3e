"""Logistic recalibration that goes only as far as the number of cases justifies (Vergouwe 2017's ladder)."""

from dataclasses import dataclass

import numpy as np

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats, sigmoid
from glyscreen.statistics.estimate import NORMAL_QUANTILE

# With 30 cases the intercept is known to about 0.37 (95 %). No minimum is published; 100 is the usual one for a slope.
CASES_FOR_INTERCEPT, CASES_FOR_SLOPE = 30, 100
LEAST_SLOPE = 0.1  # a slope at or below zero would flatten or reverse who is tested first
NEWTON_STEPS = 50


@dataclass(frozen=True)
class Calibration:
    """The new logit is `intercept + slope * old logit`. A margin is half a 95 % interval, or None if not fitted."""

    intercept: float = 0.0
    slope: float = 1.0
    intercept_margin: float | None = None
    slope_margin: float | None = None

    def __call__(self, risk: Floats) -> Floats:
        return sigmoid(self.intercept + self.slope * logit(risk))


def logit(risk: Floats) -> Floats:
    risk = np.clip(risk, 1e-12, 1 - 1e-12)
    return np.asarray(np.log(risk / (1 - risk)))


def fit_calibration(risk: Floats, is_case: Mask, weights: Floats) -> Calibration:
    """The intercept, and also the slope if there are enough cases and they show that it is not 1."""
    logits, ones = logit(risk), np.ones(len(risk))
    if is_case.sum() >= CASES_FOR_SLOPE and np.ptp(logits) > 0:
        (intercept, change), (intercept_margin, slope_margin) = _fit(
            np.stack([ones, logits], 1), logits, is_case, weights
        )
        if abs(change) > slope_margin and 1 + change >= LEAST_SLOPE:
            return Calibration(intercept, 1 + change, intercept_margin, slope_margin)
    (intercept,), (intercept_margin,) = _fit(ones[:, None], logits, is_case, weights)
    return Calibration(intercept, 1.0, intercept_margin)


def _fit(design: Floats, offset: Floats, is_case: Mask, weights: Floats) -> tuple[list[float], list[float]]:
    """Weighted logistic regression by Newton's method, with sandwich margins, which stay right under weights."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        fitted = sigmoid(offset + design @ coefficients)
        scores = design * (weights * (is_case - fitted))[:, None]
        inverse = np.linalg.pinv(design.T * (weights * fitted * (1 - fitted)) @ design)
        step = inverse @ scores.sum(axis=0)
        coefficients += step / max(1, np.abs(step).max())  # a full step overshoots when the model is far out
        if np.abs(step).max() < 1e-8:
            break
    margins = NORMAL_QUANTILE * np.sqrt(np.diag(inverse @ scores.T @ scores @ inverse))
    return coefficients.tolist(), margins.tolist()
