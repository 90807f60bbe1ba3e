"""The whole path for each 1,000 adults: who gets a strip, who must come back, who goes to a clinic, and who is found.

Everyone is taken to come back when told, and a clinic to recognise every case that reaches it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from glyscreen.decision.blood import Glucose
from glyscreen.decision.checked import checked_answers, reaches
from glyscreen.decision.fields import BLOOD, FIELD
from glyscreen.decision.outcome import Mask, outcomes, without
from glyscreen.model import Model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.statistics.paper_scores import PAPER_SCORES
from glyscreen.text_table import FigureTable

FIXED_CUT_OFF = Glucose(5.6, 100)  # ADA's lowest raised fasting value, commonly applied to a random reading
OLDER_FROM_YEARS = 40
# Referrals for blood pressure or a low reading would be the same under any way of choosing who is tested.
CLINIC_REASONS = ("reason.diabetes_range", "reason.missed_risk", "reason.unwell_unexplained")
RANDOM, FASTING = (tuple(name for name in BLOOD if name.startswith(test)) for test in ("random", "fasting"))

MEETINGS = {"after_a_meal": "after a meal", "fasting": "fasting"}
FIXED_RULES = {"everyone": "Test everyone", "over_40": "Test everyone over 40", "ada": "ADA test, 5 points or more"}
COUNTS = {
    "strips": "Strips",
    "return_trips": "Return trips",
    "clinic_visits": "Clinic visits",
    "cases_found": "Cases found",
    "cases_missed": "Cases missed",
}


class _Verdict(NamedTuple):
    """What one visit's result leads to."""

    comes_back: Mask
    referred: Mask


def whole_path(models: Mapping[str, Model], answers: Floats, is_case: Mask, weights: Floats) -> dict[str, Any]:
    """As plain data: `per_1000[meeting][way][count]`, where a way is one of `models` or of `FIXED_RULES`."""
    found, checked = outcomes(answers), checked_answers(answers)
    has_random, has_fasting = found.has["random_glucose"], found.has["fasting_glucose"]
    fasting = _only(answers, has_fasting, FASTING, otherwise=without(answers, RANDOM))
    first_visits = {}
    if (has_random | has_fasting).any():
        first_visits["after_a_meal"] = _only(answers, has_random, RANDOM, otherwise=_as_random(fasting))
    if has_fasting.mean() >= has_random.mean():
        first_visits["fasting"] = np.where(outcomes(fasting).tested[:, None], fasting, answers)

    ada = PAPER_SCORES["ada"]
    chosen = {"everyone": found.eligible, "over_40": checked["age"] >= OLDER_FROM_YEARS}
    chosen["ada"] = ada.points(checked) >= ada.cut_off

    def counts(chance: Floats | Mask, first: _Verdict, second: _Verdict) -> dict[str, float]:
        returns = chance * (first.comes_back & ~first.referred)
        visits = chance * first.referred + returns * second.referred
        each = (chance + returns * 1.0, returns, visits, visits * is_case, (1 - visits) * is_case)
        return {
            name: round(float(weights @ it / weights.sum() * 1000), 2) for name, it in zip(COUNTS, each, strict=True)
        }

    def ways(first: Floats) -> dict[str, dict[str, float]]:
        by_cut_offs = _by_cut_offs(first), _by_cut_offs(fasting)
        return {
            name: counts(_chance_of_a_strip(model, answers), _by_model(model, first), _by_model(model, fasting))
            for name, model in models.items()
        } | {name: counts(who | found.unwell, *by_cut_offs) for name, who in chosen.items()}

    return {
        "per_1000": {meeting: ways(first) for meeting, first in first_visits.items()},
        "fasting_stands_in_for_random": int((has_fasting & ~has_random).sum()),
        "other_tests_stand_in_for_fasting": int((outcomes(fasting).tested & ~has_fasting).sum()),
    }


def _only(answers: Floats, who: Mask, results: tuple[str, ...], otherwise: Floats) -> Floats:
    return np.where(who[:, None], without(answers, set(BLOOD) - set(results)), otherwise)


def _as_random(answers: Floats) -> Floats:
    """A fasting result as a random reading, taken at an unknown time."""
    moved, column = without(answers, [*FASTING, "hours_since_meal"]), list(FIELD).index
    for random, fasting in zip(RANDOM, FASTING, strict=True):
        moved[:, column(random)] = answers[:, column(fasting)]
    return moved


def _chance_of_a_strip(model: Model, answers: Floats) -> Floats:
    """1 for the flagged, and the audit share for the rest."""
    return evaluate(model.program.only(["guide.selection_chance"]), answers, model.settings)[:, 0]


def _by_model(model: Model, answers: Floats) -> _Verdict:
    program = model.program.only(["reason.random_needs_fasting", *CLINIC_REASONS])
    reasons = evaluate(program, answers, model.settings) > 0
    return _Verdict(reasons[:, 0], np.any(reasons[:, 1:], axis=1))


def _by_cut_offs(answers: Floats) -> _Verdict:
    found = outcomes(answers)
    return _Verdict(reaches(answers, FIXED_CUT_OFF, "random_glucose"), found.diabetes_range | found.unwell)


def path_tables(path: Mapping[str, Any], model_labels: Mapping[str, str]) -> list[FigureTable]:
    """One table for each way of meeting people, with the caption under the last."""
    labels = {**model_labels, **FIXED_RULES}
    *others, last = (
        FigureTable(
            [f"1,000 adults met {MEETINGS[meeting]}", *COUNTS.values()],
            [[labels[way], *_cells(counts)] for way, counts in ways.items()],
            "",
        )
        for meeting, ways in path["per_1000"].items()
    )
    return [*others, last._replace(caption=" ".join(_assumptions(path)))]


def _cells(counts: Mapping[str, float]) -> list[str]:
    return [format(counts[name], ".1f" if name.startswith("cases") else ",.0f") for name in COUNTS]


def _assumptions(path: Mapping[str, Any]) -> Iterator[str]:
    yield (
        "Everyone comes back when told, and visits for blood pressure are left out. The three fixed rules send back "
        f"a random reading of {FIXED_CUT_OFF.mmol} mmol/L or more, and refer the diabetes range."
    )
    if count := path["fasting_stands_in_for_random"]:
        yield (
            f"For {count:,} people the fasting result stands in for the reading after a meal, so that table is rough."
        )
    if count := path["other_tests_stand_in_for_fasting"]:
        yield f"For {count:,} people another blood result stands in for the fasting one."
