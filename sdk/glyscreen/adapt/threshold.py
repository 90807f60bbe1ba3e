"""Choose a threshold. It lies midway between two people's risks, so that rounding cannot move anyone across it."""

import numpy as np

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats

ROUNDING = 1e-9


def _cuts(risk: Floats, weights: Floats, tested_anyway: Mask) -> tuple[Floats, Floats]:
    """Every threshold worth having, from the highest down, and the share of the weight tested at each."""
    levels, level = np.unique(-risk, return_inverse=True)
    edges = np.concatenate([[1], -levels, [0]])
    reached = np.cumsum([weights @ tested_anyway, *np.bincount(level, weights * ~tested_anyway)])
    return (edges[:-1] + edges[1:]) / 2, reached / weights.sum()


def for_share(risk: Floats, unwell: Mask, share: float, weights: Floats | None = None) -> float:
    """The lowest threshold that flags no more than this share, counting the unwell, who are tested at any risk."""
    thresholds, shares = _cuts(risk, np.ones(len(risk)) if weights is None else weights, unwell)
    return float(thresholds[max(0, int(np.searchsorted(shares, share + ROUNDING, side="right")) - 1)])


def for_sensitivity(risk: Floats, unwell: Mask, case_weights: Floats, sensitivity: float) -> float:
    """The highest threshold that finds at least this share of the cases. Other people's weights are zero."""
    thresholds, found = _cuts(risk, case_weights, unwell)
    return float(thresholds[np.searchsorted(found, sensitivity - ROUNDING)])


def cases_found(scores: Floats, is_case: Mask, weights: Floats, shares_tested: Floats) -> Floats:
    """The share of cases found by testing the highest scores first. Ties are broken at random, on average."""
    _, level = np.unique(-scores, return_inverse=True)
    tested, found = (np.cumsum([0, *np.bincount(level, each)]) / each.sum() for each in (weights, weights * is_case))
    return np.asarray(np.interp(shares_tested, tested, found))
