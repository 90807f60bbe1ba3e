"""Who in a file can be evaluated: people whose outcome the survey established, and who all had the same chance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from glyscreen.decision.fields import BLOOD, FIELD
from glyscreen.decision.outcome import Mask, Outcomes, outcomes, without
from glyscreen.errors import GlyscreenError
from glyscreen.model.program.network import Floats
from glyscreen.statistics.response import NEARLY_EVERYONE
from glyscreen.statistics.sampling import Sample

TEST_NAMES = {
    "fasting_glucose": "fasting glucose",
    "hba1c": "HbA1c",
    "ogtt_2h": "2-hour glucose",
    "random_glucose": "random glucose",
}
# One test alone finds about half of the cases, so a fifth of people with a test short hides a tenth of them at most.
MINORITY = 0.2
BEYOND_CHANCE_Z = 3
# Different people seldom agree in this many measurements, so more than this share of such rows are copies.
TELLING_MEASUREMENTS, ALIKE_BY_CHANCE = 5, 0.05
NO_DIAGNOSES = "The file does not say who is already diagnosed, so any such people count as undiagnosed cases."


@dataclass(frozen=True, eq=False)
class Population:
    rows: Mask
    answers: Floats
    is_case: Mask
    weights: Floats
    description: dict[str, Any]


def evaluable(answers: Floats, sample: Sample, everyone: bool = False) -> Population:
    """`sample` is `tested_sample` of these answers. With `everyone`, any blood result is enough to count."""
    found = outcomes(answers)
    if not found.labelled.any():
        raise GlyscreenError(
            "no adult here who is neither pregnant nor diagnosed has an age, a sex and a usable blood result. "
            f"Evaluation needs one of: {', '.join(BLOOD)}."
        )
    if sample.bias:
        raise GlyscreenError(f"these blood results cannot judge a model. {sample.bias} {sample.cure}")
    kept, left_out = np.ones(len(answers), bool), {}

    def keep(stays: Mask, otherwise: str) -> None:
        if dropped := int((kept & ~stays).sum()):
            left_out[otherwise] = dropped
        kept[~stays] = False

    keep(sample.eligible, "under 18, pregnant, already diagnosed, or with no age or sex")
    keep(found.tested, "with no usable blood result")
    keep(sample.weights > 0, "with an unconfirmed random glucose, or outside the sample drawn")
    keep(~_copies(answers, kept), "repeating an earlier row")
    if not everyone:
        # A random reading is taken in place of a fasting one, so nobody would have every test.
        panel = [it for it in TEST_NAMES if it != "random_glucose" and _taken(answers, it)[kept].mean() >= MINORITY]
        complete = np.all([kept, *(_taken(answers, test) for test in panel)], axis=0)
        if _is_subsample(complete, kept, answers, found, sample.risk):
            keep(complete, f"without all of {_listed(panel)} (fewer tests find fewer cases)")
        measured = (_taken(answers, "height_cm") & _taken(answers, "weight_kg")) | found.measured
        # A survey that took these from nearly everyone has gaps by accident. Elsewhere, gaps are how it works.
        for given, otherwise in (
            (measured, "without height and weight"),
            (_taken(answers, "diagnosed_diabetes"), "who did not say whether they have diabetes"),
        ):
            if given[kept].mean() >= NEARLY_EVERYONE:
                keep(given, otherwise)
    description = {
        "rows": len(answers),
        "left_out": left_out,
        "tests": {name: had for test, name in TEST_NAMES.items() if (had := int(found.has[test][kept].sum()))},
        "basis": sample.basis,
        "cautions": [] if _taken(answers, "diagnosed_diabetes").any() else [NO_DIAGNOSES],
    }
    return Population(kept, answers[kept], sample.is_case[kept], sample.weights[kept], description)


def _copies(answers: Floats, among: Mask) -> Mask:
    """Rows entered or merged twice, which would narrow every interval and leak between folds."""
    measurements = answers[:, [bool(field.unit) for field in FIELD.values()]]
    rows = np.flatnonzero(among & ((measurements >= 0).sum(axis=1) >= TELLING_MEASUREMENTS))
    first = {answers[row].tobytes(): row for row in rows[::-1]}
    copies = np.zeros(len(answers), bool)
    if len(first) < (1 - ALIKE_BY_CHANCE) * len(rows):
        copies[np.setdiff1d(rows, list(first.values()))] = True
    return copies


def _taken(answers: Floats, prefix: str) -> Mask:
    """Plausible or not: who counts depends on what the survey did, never on the value that it found."""
    return np.asarray((answers[:, [name.startswith(prefix) for name in FIELD]] >= 0).any(axis=1))


def _is_subsample(complete: Mask, kept: Mask, answers: Floats, found: Outcomes, risk: Floats) -> bool:
    """Whether a part of the people had the full set of tests for no reason of their own.

    A second test that confirms a high first one, or is skipped after it, selects on the outcome.
    """
    if not MINORITY <= complete[kept].mean() <= 1 - MINORITY:
        return False
    commonest = max(TEST_NAMES, key=lambda test: found.has[test][kept].sum())
    first = outcomes(without(answers, [name for name in BLOOD if not name.startswith(commonest)]))
    among = kept & first.tested
    reasons = (first.raised[among], first.diabetes_range[among], risk[among] > np.median(risk[among]))
    return not any(_goes_with(complete[among], reason) for reason in reasons)


def _goes_with(complete: Mask, reason: Mask) -> bool:
    """Whether the reason changes the share with all tests by a tenth of the people or more, and beyond chance."""
    if reason.all() or not reason.any():
        return False
    gap = abs(complete[reason].mean() - complete[~reason].mean())
    by_chance = np.sqrt(complete.var() * (1 / reason.sum() + 1 / (~reason).sum()))
    return bool(gap > max(0.1, BEYOND_CHANCE_Z * by_chance))


def _listed(tests: list[str]) -> str:
    *others, last = (TEST_NAMES[test] for test in tests)
    return f"{', '.join(others)} and {last}" if others else last
