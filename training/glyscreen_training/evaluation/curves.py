"""The points of the ROC, calibration and decision curves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from glyscreen.adapt.performance import proportion
from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats

ROC_POINTS = 200
CASES_PER_BIN, MOST_BINS = 15, 10
DECISION_POINTS = 40


def roc(scores: Floats, is_case: Mask, weights: Floats) -> dict[str, list[float]]:
    false_positives, sensitivity, _ = roc_curve(is_case, scores, sample_weight=weights)
    kept = np.unique(np.linspace(0, len(sensitivity) - 1, ROC_POINTS).round().astype(int))
    return {"false_positive_rate": _listed(false_positives[kept]), "sensitivity": _listed(sensitivity[kept])}


def calibration(risk: Floats, is_case: Mask, weights: Floats) -> dict[str, list[float]]:
    """Predicted and observed shares in groups of equal size, with Wilson's 95 % intervals."""
    count = int(np.clip(is_case.sum() // CASES_PER_BIN, 3, MOST_BINS))
    place = np.searchsorted(np.quantile(risk, np.arange(1, count) / count), risk)
    bins = [place == each for each in np.unique(place)]
    observed, low, high = np.transpose([proportion(is_case[rows], weights[rows]) for rows in bins])
    predicted = np.array([np.average(risk[rows], weights=weights[rows]) for rows in bins])
    return {"predicted": _listed(predicted), "observed": _listed(observed), "low": _listed(low), "high": _listed(high)}


def decision(risks: dict[str, Floats], flags: dict[str, Mask], is_case: Mask, weights: Floats) -> dict[str, Any]:
    """Net benefit (Vickers and Elkin 2006) of testing by each risk, by each fixed rule, and of testing everyone."""
    shares = weights / weights.sum()
    thresholds = np.linspace(0, min(0.6, max(0.1, 2.5 * float(shares @ is_case))), DECISION_POINTS + 1)

    def net_benefit(tested: Mask, threshold: float) -> float:
        return float(shares @ (tested & is_case) - shares @ (tested & ~is_case) * threshold / (1 - threshold))

    benefits = {name: [net_benefit(risk >= each, each) for each in thresholds] for name, risk in risks.items()}
    for name, tested in (flags | {"everyone": np.ones(len(is_case), bool)}).items():
        benefits[name] = [net_benefit(tested, each) for each in thresholds]
    net = {name: _listed(np.array(values)) for name, values in benefits.items()}
    return {"thresholds": _listed(thresholds), "net_benefit": net}


def _listed(values: NDArray[Any]) -> list[float]:
    return list(map(float, values.round(5)))
