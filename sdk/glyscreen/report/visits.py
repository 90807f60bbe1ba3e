"""What the report keeps of each visit, to count strips and to judge the quality of the data."""

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import BLOOD, FIELD, GLUCOSE_TESTS
from glyscreen.decision.outcome import Outcomes
from glyscreen.history.summary import Rounds

Facts = dict[str, NDArray[np.int8]]

MEASURES = ("height_cm", "weight_kg", "waist_cm", "sbp", "dbp")
ROUNDABLE = {"Ages": ("age",), "Body measures": ("height_cm", "weight_kg", "waist_cm"), "Pressures": ("sbp", "dbp")}


def visit_facts(rounds: Rounds, found: Outcomes) -> Facts:
    """Small counts for each visit, of the answers as they were entered. `found` is by visit too."""
    folded = rounds.folded
    answers = dict(zip(FIELD, rounds.entered.T, strict=True))
    entered = {name: values != UNKNOWN for name, values in answers.items()}
    usable = {name: entered[name] & (folded.decisions[f"problem.{name}"] == 0) for name in FIELD}
    readings = [[name for name in BLOOD if name.startswith(test)] for test in GLUCOSE_TESTS]
    has_glucose = np.any([usable[name] for names in readings for name in names], axis=0)
    untreated = has_glucose & (folded.decisions["reason.already_diagnosed"] == 0)
    raised_pressure = folded.decisions["reason.raised_pressure"] > 0
    facts = {
        "answered": np.any(list(entered.values()), axis=0),
        "scored": found.eligible & folded.people.visits.is_screening(),
        "strips": sum(entered[mmol] | entered[mgdl] for mmol, mgdl in readings),  # one reading may be in both units
        "implausible": np.any([entered[name] & ~usable[name] for name in FIELD], axis=0),
        "has_pressure": (usable["sbp"] & usable["dbp"]) | raised_pressure,  # either number alone can be raised
        "raised_pressure": raised_pressure,
        "untreated": untreated,
        "low": untreated & (folded.decisions["reason.low_glucose"] > 0),
        **{f"entered.{name}": entered[name] for name in MEASURES},
        **{f"usable.{label}": sum(usable[name] for name in names) for label, names in ROUNDABLE.items()},
        **{
            f"rounded.{label}": sum(usable[name] & (answers[name] % 5 == 0) for name in names)
            for label, names in ROUNDABLE.items()
        },
    }
    return {name: np.asarray(values, np.int8) for name, values in facts.items()}
