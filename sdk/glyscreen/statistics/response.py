"""Let those who were measured stand for those who were not, and tell that from picking people by their risk."""

import math
from typing import NamedTuple

import numpy as np

from glyscreen.decision.outcome import Mask
from glyscreen.model.program.network import Floats
from glyscreen.statistics.ranking import auc

NEARLY_EVERYONE = 0.95
LEVELS = 5  # five classes remove about nine tenths of a bias (Cochran 1968)
REWEIGHT_Z, SELECTIVE_Z = 2, 3
# Between those measured and everyone, as AUC away from 0.5. It moves a prevalence by about a hundredth of itself.
HARMLESS_AUC_GAP = 0.003
# People who stay away thin every level somewhat. Picking by risk leaves one with under this share of another's rate.
SELECTIVE_RATIO = 0.5


class Response(NamedTuple):
    weights: Floats
    """Zero for those not measured."""
    lean: float = 0
    """In standard errors, how far those measured lean to high scores."""
    is_reweighted: bool = False
    is_selective: bool = False


def scaled(weights: Floats, base: Floats, group: Mask) -> Floats:
    """The group's `weights`, brought to the sum of its `base` weights. Zero for everyone else."""
    return np.where(group, weights * (base[group].sum() / (weights[group].sum() or 1)), 0)


def respond(measured: Mask, base: Floats, score: Floats, apart: Mask | bool = True) -> Response:
    """Among those with a `base` weight. If response follows the score, each fifth by score stands for itself.

    `apart` splits each fifth in two.
    """
    covered, weights = base > 0, base * measured
    done, rest = int((covered & measured).sum()), int((covered & ~measured).sum())
    if not done or done >= NEARLY_EVERYONE * (done + rest):
        return Response(weights)
    by_chance = math.sqrt((done + rest + 1) / (12 * done * rest))  # the Mann-Whitney standard error
    gap = auc(measured[covered], score[covered]) - 0.5
    lean = gap / by_chance
    if abs(lean) < REWEIGHT_Z or abs(gap) * rest / (done + rest) < HARMLESS_AUC_GAP:
        return Response(weights, lean)
    level = np.searchsorted(np.quantile(score[covered], np.arange(1, LEVELS) / LEVELS), score)
    rates = [measured[covered & (level == each)].mean() for each in np.unique(level[covered])]
    classes = 2 * level + apart
    whole, responded = (np.bincount(classes, each) for each in (base, weights))
    weights = weights * np.divide(whole, responded, out=np.zeros(len(whole)), where=responded > 0)[classes]
    return Response(weights, lean, True, abs(lean) > SELECTIVE_Z and min(rates) < SELECTIVE_RATIO * max(rates))
