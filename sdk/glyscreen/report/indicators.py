"""What is counted, and at which visit. The page, the counts and the DHIS2 return all start from here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.fields import FIELD
from glyscreen.decision.outcome import Mask, Outcomes
from glyscreen.history.needs import REFERRALS
from glyscreen.history.people import NOBODY
from glyscreen.history.records import findings
from glyscreen.history.state import reasons
from glyscreen.history.summary import Rounds
from glyscreen.model import Model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.report.visits import Facts
from glyscreen.statistics.sampling import numbers

OUTPUTS = ("opens", "reason")
"""The groups of the step's outputs that are read here."""
INDICATORS = (
    *("screened", "already_diagnosed", "flagged", "tested", "diabetes_range", "diabetes_confirmed"),
    *("pressure_measured", "pressure_raised", "pressure_referred", "hypertension_confirmed"),
    *("referred", "urgent", "urgent_low_reading", "urgent_other", "seen_at_clinic", "strips_used"),
)


def is_low_and_well(rounds: Rounds) -> Mask:
    """For each visit, whether nothing is urgent but a very low reading in someone well: most often a bad strip."""
    folded = rounds.folded
    others = np.any([folded[f"reason.{code}"] for code in reasons("urgent") if code != "very_low_glucose"], axis=0)
    return np.asarray((folded.decisions["first.repeat_low_reading"] > 0) & ~others)


def _flagged(rounds: Rounds, model: Model, eligible: Mask, tested: Mask) -> Mask:
    """As the worker saw it where the record tells, and otherwise by the report's model."""
    folded, visits, chances = rounds.folded, rounds.folded.people.visits, rounds.column("selection_chance")
    by_model = evaluate(model.program.only(["guide.flagged"]), folded.answers, model.settings)[:, 0] > 0
    # A blood result at the same visit hides whether the questions had flagged the person.
    seen = visits["seen_test_due"].mapped("yes".__eq__, bool) | (by_model & (tested | ~visits.filled("seen_test_due")))
    chance = numbers(chances.texts, "selection_chance", highest=1)[chances.index]
    return np.asarray(_once(rounds, eligible) & np.where(chance > 0, chance == 1, seen))


def _once(rounds: Rounds, holds: Mask) -> Mask:
    return np.asarray(rounds.first_where(holds) == np.arange(len(holds)))


def indicators(rounds: Rounds, model: Model, found: Outcomes, facts: Facts) -> dict[str, NDArray[Any]]:
    """How much each visit adds. All but `strips_used` count a person once in a round, at the first visit that fits."""
    folded = rounds.folded

    def finding(*wanted: str) -> Mask:
        return folded.people.visits["clinic_outcome"].mapped(
            lambda text: bool(findings(text) & set(wanted) if wanted else findings(text)), bool
        )

    referred = np.any([folded[f"opens.{need}"] for need in REFERRALS], axis=0)
    urgent, low_and_well = folded["opens.clinic_today"], is_low_and_well(rounds)
    for_pressure = np.any([folded[f"reason.{code}"] for code in reasons("urgent", "refer") if "pressure" in code], 0)
    already = rounds.begins & (folded.answers[:, list(FIELD).index("diagnosed_diabetes")] == 1)
    holds = {
        "screened": rounds.begins,
        "already_diagnosed": already,
        "flagged": _flagged(rounds, model, found.eligible, found.tested),
        "tested": found.tested & (rounds.undiagnosed | rounds.begins),
        "diabetes_range": found.diabetes_range & rounds.undiagnosed,
        "diabetes_confirmed": finding("diabetes") & (rounds.first_where(already) == NOBODY),
        "pressure_measured": facts["has_pressure"] > 0,
        "pressure_raised": facts["raised_pressure"] > 0,
        "pressure_referred": referred & for_pressure,
        "hypertension_confirmed": finding("hypertension"),
        "referred": referred,
        "urgent": urgent,
        "urgent_low_reading": urgent & low_and_well,
        "urgent_other": urgent & ~low_and_well,
        "seen_at_clinic": finding(),
    }
    return {name: _once(rounds, visits) for name, visits in holds.items()} | {"strips_used": facts["strips"]}
