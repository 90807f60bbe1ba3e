"""Logistic regression whose weights cannot be negative. It guides the networks where the data are thin."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from glyscreen.model.program.network import Floats, sigmoid

# The precision of a normal prior on each weight. Features are of order one, so it matters only with few cases.
PRIOR_PRECISION = 2.0


@dataclass(frozen=True)
class Examples:
    """Features and outcomes, with `weight` and `design` as in a cohort."""

    features: Floats
    is_case: Floats
    weight: Floats
    design: Floats


@dataclass(frozen=True)
class Additive:
    weights: Floats
    intercept: float
    design_weight: float

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights + self.intercept


def fit_additive(examples: Examples, floors: Floats) -> Additive:
    """`floors` is each feature's least weight: 0, or minus infinity."""
    centre = examples.features.mean(axis=0)
    columns = np.column_stack([examples.features - centre, examples.design, np.ones(len(examples.features))])
    precision = np.append(np.full(columns.shape[1] - 1, PRIOR_PRECISION), 0)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logit = columns @ weights
        loss = examples.weight @ (np.logaddexp(0, logit) - examples.is_case * logit) + precision @ weights**2 / 2
        return loss, (examples.weight * (sigmoid(logit) - examples.is_case)) @ columns + precision * weights

    bounds = [(floor, np.inf) for floor in (*floors, -np.inf, -np.inf)]
    start = np.zeros(columns.shape[1])
    with threadpool_limits(1):  # on a dozen columns, more threads only wait for each other
        *weights, design_weight, intercept = minimize(loss_and_gradient, start, jac=True, bounds=bounds).x
    return Additive(np.array(weights), intercept - centre @ weights, design_weight)
