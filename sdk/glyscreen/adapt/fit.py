"""Adapt a model: recalibrate it where blood results allow, and set its threshold for the programme's goal."""

import datetime
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from glyscreen.adapt import threshold
from glyscreen.adapt.calibration import Calibration, fit_calibration
from glyscreen.adapt.goal import DEFAULT_SENSITIVITY, Goal, share_flagged
from glyscreen.adapt.people import Adults, eligible_share, obstacle
from glyscreen.adapt.performance import Proportion, performance
from glyscreen.errors import GlyscreenError
from glyscreen.model import Model, load_model
from glyscreen.model.program.network import Floats
from glyscreen.statistics.path import whole_path
from glyscreen.statistics.population import Population, evaluable
from glyscreen.statistics.sampling import Sample

FOLDS = 10
LEAST_PEOPLE = 100  # for a budget: the share then flagged is off by up to 0.1 (95 %)
BUDGET_TOLERANCE = 0.02
SHARES_TABLED = np.arange(1, 11) / 10
NEVER = 1.0  # as a threshold, which no risk reaches


@dataclass(frozen=True)
class Findings:
    """What a fair sample of blood results says of the old model and the new. `after` is cross-validated."""

    calibration: Calibration
    before: dict[str, Proportion]
    after: dict[str, Proportion]
    # Rows of: share tested, cases found for each person screened by the model, and by age alone.
    yields: list[tuple[float, float, float]]
    path: dict[str, Any]


@dataclass(frozen=True)
class Adaptation:
    """The new model, and the entry that its card gained."""

    model: Model
    record: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    findings: Findings | None = None


@dataclass(frozen=True)
class _Aim:
    """A share of adults to flag or, without one, a sensitivity."""

    share: float | None
    sensitivity: float
    recalibrate: bool

    def fit(self, adults: Adults) -> tuple[Calibration, float]:
        """The calibration, and the threshold on the calibrated risk."""
        tested = adults.tested
        calibration = (
            fit_calibration(tested.risk, tested.is_case, tested.weights) if self.recalibrate else Calibration()
        )
        risk = calibration(adults.risk)
        if self.share is not None:
            return calibration, threshold.for_share(risk, adults.unwell, self.share, adults.stands_for)
        case_weights = adults.weights * adults.is_case
        return calibration, threshold.for_sensitivity(risk, adults.unwell, case_weights, self.sensitivity)


def set_switches(model: Model, goal: Goal, *notes: str) -> Adaptation:
    """Only what needs no data: the audit share, and whether `missed_risk` refers."""
    switches = _switches(model, goal)
    return Adaptation(_recorded(model, switches).with_settings(**switches), switches, list(notes))


def adapt(model: Model, answers: Floats, sample: Sample, goal: Goal, source: str) -> Adaptation:
    """`sample` is `tested_sample` of the same model and answers. `source` names the data in the new model's card."""
    population = None if sample.bias else evaluable(answers, sample)
    adults = _adults(model, answers, sample, population)
    _require_enough(adults, goal)
    why_not = obstacle(sample, adults.tested)
    if why_not and goal.sets_a_switch and not goal.names_a_threshold:
        # Asking for an audit sample is the cure for these data, so it is not refused on their account.
        return set_switches(model, goal, f"The threshold is unchanged. {sample.bias or why_not}")
    switches, budget = _switches(model, goal), goal.share_tested(eligible_share(sample))
    if why_not and budget is None:
        raise GlyscreenError(f"sensitivity cannot be estimated. {why_not} Meanwhile --budget needs no blood results.")

    share = None if budget is None else share_flagged(budget, switches["audit_share"])
    aim = _Aim(share, goal.sensitivity or DEFAULT_SENSITIVITY, recalibrate=not why_not)
    calibration, cut = aim.fit(adults)
    adapted = _calibrated(model, calibration, aim.recalibrate).with_settings(threshold=cut, **switches)
    record: dict[str, Any] = {
        "data": source,
        "goal": {"sensitivity": aim.sensitivity} if budget is None else {"share_tested": round(budget, 4)},
        "people": len(answers),
        "eligible": len(adults),
        "share_flagged_before": round(adults.share_flagged(adults.risk, model.settings["threshold"]), 4),
        "share_flagged": round(adults.share_flagged(calibration(adults.risk), cut), 4),
        **switches,
    }
    notes, findings = _budget_notes(aim, record["share_flagged"]), None
    if population and not why_not:
        findings = _findings(model, adapted, calibration, aim, adults, population)
        record |= _record_of(findings, population)
        notes += population.description["cautions"]
    elif len(adults.tested):
        notes.append(f"The calibration is unchanged, and sensitivity cannot be estimated. {why_not}")
    return Adaptation(adapted.with_card(**_recorded(model, record).card), record, notes, findings)


def _adults(model: Model, answers: Floats, sample: Sample, population: Population | None) -> Adults:
    weights = sample.weights * population.rows if population else sample.weights
    age = answers[:, model.inputs.index("age")]
    return Adults(sample.risk, age, sample.unwell, sample.is_case, weights, sample.base_weights)[sample.eligible]


def _require_enough(adults: Adults, goal: Goal) -> None:
    if len(adults) < LEAST_PEOPLE and (goal.budget or goal.strips or not len(adults.tested)):
        raise GlyscreenError(
            f"only {len(adults)} people here get a risk (adults with age and sex, not pregnant or diagnosed). "
            f"Screen at least {LEAST_PEOPLE - len(adults)} more."
        )
    weighted = np.count_nonzero(adults.stands_for)
    if weighted < min(len(adults), LEAST_PEOPLE if goal.budget or goal.strips else 1):
        raise GlyscreenError(f"only {weighted} of the adults who get a risk have a weight. Check --weights.")


def _switches(model: Model, goal: Goal) -> dict[str, float]:
    """Whatever the goal does not name stays as the model has it."""
    switches = {"audit_share": model.settings["audit_share"] if goal.audit_share is None else goal.audit_share}
    if goal.missed_risk is False:
        switches["missed_threshold"] = NEVER
    elif goal.missed_risk and model.settings["missed_threshold"] >= NEVER:
        switches["missed_threshold"] = load_model(model.card.get("architecture")).settings["missed_threshold"]
    return switches


def _calibrated(model: Model, calibration: Calibration, is_local: bool) -> Model:
    return model.with_settings(
        intercept=calibration.intercept + calibration.slope * model.settings["intercept"],
        slope=calibration.slope * model.settings["slope"],
        locally_calibrated=max(is_local, model.settings["locally_calibrated"]),
    )


def _budget_notes(aim: _Aim, flagged: float) -> list[str]:
    if aim.share is None or abs(flagged - aim.share) <= BUDGET_TOLERANCE:
        return []
    cause = "people with symptoms are always tested" if flagged > aim.share else "many people share the same risk"
    return [f"The budget cannot be met exactly, because {cause}."]


def _findings(
    model: Model, adapted: Model, calibration: Calibration, aim: _Aim, adults: Adults, population: Population
) -> Findings:
    tested = adults.tested
    flagged = tested.flagged(tested.risk, model.settings["threshold"])
    return Findings(
        calibration,
        before=performance(tested.risk, flagged, tested.is_case, tested.weights),
        after=_cross_validated(aim, adults),
        yields=_yields(tested),
        path=whole_path(
            {"before": model, "after": adapted}, population.answers, population.is_case, population.weights
        ),
    )


def _cross_validated(aim: _Aim, adults: Adults) -> dict[str, Proportion]:
    risk, flagged = np.empty(len(adults)), np.empty(len(adults), bool)
    for held_out in adults.folds(FOLDS):
        calibration, cut = aim.fit(adults[~held_out])
        risk[held_out] = calibration(adults.risk[held_out])
        flagged[held_out] = adults[held_out].flagged(risk[held_out], cut)
    known = adults.weights > 0
    return performance(risk[known], flagged[known], adults.is_case[known], adults.weights[known])


def _yields(tested: Adults) -> list[tuple[float, float, float]]:
    prevalence = tested.weights @ tested.is_case / tested.weights.sum()
    by_model, by_age = (
        threshold.cases_found(scores, tested.is_case, tested.weights, SHARES_TABLED) * prevalence
        for scores in (tested.risk + tested.unwell, tested.age)
    )
    return list(zip(SHARES_TABLED.tolist(), by_model.tolist(), by_age.tolist(), strict=True))


def _record_of(findings: Findings, population: Population) -> dict[str, Any]:
    return {
        "tested": len(population.is_case),
        "cases": int(population.is_case.sum()),
        "sample": population.description["basis"],
        **{name: population.description[name] for name in ("tests", "left_out")},
        "cross_validated": {
            name: round(estimate.value, 3) for name, estimate in findings.after.items() if math.isfinite(estimate.value)
        },
    }


def _recorded(model: Model, record: dict[str, Any]) -> Model:
    """The card keeps every adaptation in order, as counts and shares only."""
    earlier = model.card.get("adapted", {})
    entry = {"date": datetime.date.today().isoformat(), "from_model": model.version, **record}
    return model.with_card(adapted={**earlier, f"step {len(earlier) + 1}": entry})
