"""Thresholds from held-out risks, and the figures that go in a model's card."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glyscreen.adapt.calibration import logit
from glyscreen.adapt.performance import proportion
from glyscreen.adapt.threshold import for_sensitivity
from glyscreen.decision.outcome import without
from glyscreen.errors import GlyscreenError
from glyscreen.model.program.network import Floats
from glyscreen.statistics.path import FASTING, RANDOM
from glyscreen.statistics.ranking import auc
from glyscreen_training.datasets.cohorts import COLUMN, Cohort
from glyscreen_training.screening.additive import Examples, fit_additive
from glyscreen_training.screening.field_conditions import KITS

Figures = dict[str, float]
REFERRAL_THRESHOLDS = np.arange(1, 100) / 200


def threshold_for_sensitivity(cohort: Cohort, risk: Floats, sensitivity: float) -> float:
    return for_sensitivity(risk, np.zeros(len(risk), bool), cohort.weight * cohort.is_case, sensitivity)


def threshold_for_yield(cohort: Cohort, risk: Floats, share_of_cases: float) -> float:
    """The lowest threshold at which that share of the flagged are cases in every group, with 95 % confidence."""
    groups = [cohort.group == group for group in np.unique(cohort.group)]
    for threshold in REFERRAL_THRESHOLDS:
        referred = [cohort[group & (risk >= threshold)] for group in groups]
        if all(_least_share_of_cases(people) >= share_of_cases for people in referred):
            return float(threshold)
    raise GlyscreenError(f"no threshold makes {share_of_cases:.0%} of referrals cases. Check the training data.")


def _least_share_of_cases(people: Cohort) -> float:
    """Weights share a person among their copies, so the interval is that of the distinct people."""
    distinct = round(people.weight.sum())
    return proportion(np.arange(distinct) < people.weight @ people.is_case, np.ones(distinct)).low


def figures(cohort: Cohort, risk: Floats, threshold: float, expected: Floats | None = None) -> Figures:
    """`expected` is the chance of being a case in this study, where its design makes that differ from `risk`."""
    expected = risk if expected is None else expected
    weight, case_weight, flagged = cohort.weight, cohort.weight * cohort.is_case, risk >= threshold
    line = Examples(logit(expected)[:, None], cohort.is_case * 1.0, weight, np.zeros(len(cohort)))
    found = {
        "auc": auc(cohort.is_case, risk, weight),
        "observed_over_expected": case_weight.sum() / (weight @ expected),
        "calibration_slope": fit_additive(line, np.array([-np.inf])).weights[0],
        "sensitivity": case_weight @ flagged / case_weight.sum(),
        "share_flagged": weight @ flagged / weight.sum(),
        "cases_among_flagged": case_weight @ flagged / (weight @ flagged) if flagged.any() else 0,
    }
    return {name: round(float(value), 4) for name, value in found.items()}


def auc_of_glucose(cohort: Cohort) -> float:
    """For a cohort whose readings are all of one kind and unit."""
    return round(auc(cohort.is_case, cohort.answers[:, [COLUMN[name] for name in (*FASTING, *RANDOM)]].max(axis=1)), 4)


def counts(cohort: Cohort) -> dict[str, int]:
    return {"people": len(cohort), "cases": int(cohort.is_case.sum())}


def by_kit(cohort: Cohort, risk_of: Callable[[Cohort], Floats], threshold: float) -> dict[str, Figures]:
    """The same people, with the answers that each kit cannot give taken away."""
    return {
        kit: figures(cohort, risk_of(replace(cohort, answers=without(cohort.answers, missing))), threshold)
        for kit, missing in KITS.items()
    }
