"""How well scores rank cases above everyone else, with NumPy alone."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyscreen.model.program.network import Floats


def auc(is_case: NDArray[Any], scores: Floats, weights: Floats | None = None) -> float:
    """The area under the ROC curve, with ties counting half. NaN unless there are both cases and non-cases."""
    weights = np.ones(len(scores)) if weights is None else weights
    _, level = np.unique(scores, return_inverse=True)
    cases, others = (np.bincount(level, weights * (is_case == label)) for label in (1, 0))
    pairs = cases.sum() * others.sum()
    return float(cases @ (np.cumsum(others) - others / 2) / pairs) if pairs else math.nan
