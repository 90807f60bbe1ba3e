"""Adapt a model: recalibrate it where blood results allow, and set its threshold for the programme's goal."""

import datetime
import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from glyscreen.adapt import threshold
from glyscreen.adapt.calibration import CASES_FOR_INTERCEPT, Calibration, fit_calibration
from glyscreen.adapt.goal import DEFAULT_SENSITIVITY, Goal, share_flagged
from glyscreen.adapt.performance import Proportion, performance
from glyscreen.decision.outcome import Mask
from glyscreen.errors import GlyscreenError
from glyscreen.model import Model
from glyscreen.model.program.network import Floats
from glyscreen.statistics.population import evaluable
from glyscreen.statistics.ranking import auc
from glyscreen.statistics.sampling import CURE, Sample

FOLDS = 10
LEAST_PEOPLE = 100  # for a budget: the share then flagged is off by up to 0.1 (95 %)
SHARES_TABLED = np.arange(1, 11) / 10


@dataclass
class Adaptation:
    """The new model and what was found. `before` and `after` are empty without a fair sample of blood results."""

    model: Model
    record: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    calibration: Calibration = field(default_factory=Calibration)
    before: dict[str, Proportion] = field(default_factory=dict)
    after: dict[str, Proportion] = field(default_factory=dict)
    # Rows of: share tested, cases found for each person screened by the model, and by age alone.
    yields: list[tuple[float, float, float]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _People:
    """The eligible adults. A weight of zero means no usable blood result."""

    risk: Floats
    age: Floats
    unwell: Mask
    is_case: Mask
    weights: Floats

    def __getitem__(self, chosen: Mask) -> "_People":
        return _People(*(column[chosen] for column in vars(self).values()))

    def flagged(self, risk: Floats, cut: float) -> Mask:
        return self.unwell | (risk >= cut)


def set_audit_share(model: Model, share: float) -> Adaptation:
    record = {"audit_share": share}
    return Adaptation(_recorded(model, record).with_settings(audit_share=share), record)


def adapt(model: Model, answers: Floats, sample: Sample, goal: Goal, source: str) -> Adaptation:
    """`sample` is `tested_sample` of the same model and answers. `source` names the data in the new model's card."""
    age = answers[:, model.inputs.index("age")]
    population = None if sample.bias else evaluable(answers, sample)
    weights = sample.weights * population.rows if population else sample.weights
    people = _People(sample.risk, age, sample.unwell, sample.is_case, weights)[sample.eligible]
    tested = people[people.weights > 0]
    if len(people.risk) < LEAST_PEOPLE and (goal.budget or goal.strips or not len(tested.risk)):
        raise GlyscreenError(
            f"only {len(people.risk)} people here get a risk (adults with age and sex, not pregnant or diagnosed). "
            f"Screen at least {LEAST_PEOPLE - len(people.risk)} more."
        )
    audit_share = model.settings["audit_share"] if goal.audit_share is None else goal.audit_share
    budget = goal.share_tested(float(sample.eligible.mean()))
    sensitivity = goal.sensitivity or DEFAULT_SENSITIVITY
    obstacle = _obstacle(sample, tested)
    if obstacle and goal.audit_share is not None and not goal.names_a_threshold:
        # Asking for an audit sample is the cure for these data, so it is not refused on their account.
        return replace(
            set_audit_share(model, audit_share), notes=[f"The threshold is unchanged. {sample.bias or obstacle}"]
        )
    if obstacle and budget is None:
        raise GlyscreenError(f"sensitivity cannot be estimated. {obstacle} Meanwhile --budget needs no blood results.")

    def fit(group: _People) -> tuple[Calibration, float]:
        known = group[group.weights > 0]
        calibration = Calibration() if obstacle else fit_calibration(known.risk, known.is_case, known.weights)
        if budget is not None:
            return calibration, threshold.for_share(
                calibration(group.risk), group.unwell, share_flagged(budget, audit_share)
            )
        case_weights = group.weights * group.is_case
        return calibration, threshold.for_sensitivity(calibration(group.risk), group.unwell, case_weights, sensitivity)

    calibration, cut = fit(people)
    record: dict[str, Any] = {
        "data": source,
        "goal": {"sensitivity": sensitivity} if budget is None else {"share_tested": round(budget, 4)},
        "people": len(answers),
        "eligible": len(people.risk),
        "share_flagged_before": round(float(people.flagged(people.risk, model.settings["threshold"]).mean()), 4),
        "share_flagged": round(float(people.flagged(calibration(people.risk), cut).mean()), 4),
        "audit_share": audit_share,
    }
    result = Adaptation(model, record, calibration=calibration)
    if population and obstacle is None:
        risk, flagged = np.empty(len(people.risk)), np.empty(len(people.risk), bool)
        for held_out in _folds(people):
            fold_calibration, fold_cut = fit(people[~held_out])
            risk[held_out] = fold_calibration(people.risk[held_out])
            flagged[held_out] = people[held_out].flagged(risk[held_out], fold_cut)
        known, truth = people.weights > 0, (tested.is_case, tested.weights)
        result.before = performance(tested.risk, tested.flagged(tested.risk, model.settings["threshold"]), *truth)
        result.after = performance(risk[known], flagged[known], *truth)
        result.yields = _yields(tested)
        record |= {"tested": len(tested.risk), "cases": int(tested.is_case.sum()), "sample": sample.basis}
        record |= {name: population.description[name] for name in ("tests", "left_out")}
        result.notes += population.description["cautions"]
        record["cross_validated"] = {
            name: round(estimate.value, 3) for name, estimate in result.after.items() if math.isfinite(estimate.value)
        }
    elif len(tested.risk):
        result.notes.append(f"The calibration is unchanged, and sensitivity cannot be estimated. {obstacle}")
    if budget is not None and abs(record["share_flagged"] - share_flagged(budget, audit_share)) > 0.02:
        over = record["share_flagged"] > share_flagged(budget, audit_share)
        cause = "people with symptoms are always tested" if over else "many people share the same risk"
        result.notes.append(f"The budget cannot be met exactly, because {cause}.")

    result.model = _recorded(model, record).with_settings(
        threshold=cut,
        intercept=calibration.intercept + calibration.slope * model.settings["intercept"],
        slope=calibration.slope * model.settings["slope"],
        locally_calibrated=1 if obstacle is None else model.settings["locally_calibrated"],
        audit_share=audit_share,
    )
    return result


def _obstacle(sample: Sample, tested: _People) -> str | None:
    """Why these blood results cannot set a calibration or a sensitivity, and what would help."""
    people, cases = len(tested.risk), int(tested.is_case.sum())
    if sample.bias:
        return f"{sample.bias} {CURE}" if people else sample.bias
    if cases < CASES_FOR_INTERCEPT:
        rate = (cases + 1) / (people + 1 / tested.risk.mean())  # leans on the model's own estimate while cases are few
        return (
            f"Too few cases: {cases} among {people} people tested, and {CASES_FOR_INTERCEPT} are needed. "
            f"Test about {math.ceil((CASES_FOR_INTERCEPT - cases) / rate / 10) * 10} more people."
        )
    if people - cases < CASES_FOR_INTERCEPT:
        return f"{cases} of the {people} tested are in the diabetes range. Check the unit, and who was tested."
    if auc(tested.is_case, tested.risk, tested.weights) <= 0.5:
        return "The model ranks these people no better than chance. Check the columns, or train on this file."
    return None


def _folds(people: _People) -> list[Mask]:
    """Seeded, with the cases spread evenly."""
    shuffled = np.random.default_rng(0).permutation(len(people.risk))
    order = shuffled[np.argsort((people.is_case & (people.weights > 0))[shuffled], kind="stable")]
    fold = np.argsort(order) % FOLDS
    return [fold == each for each in range(FOLDS)]


def _yields(tested: _People) -> list[tuple[float, float, float]]:
    prevalence = tested.weights @ tested.is_case / tested.weights.sum()
    by_model, by_age = (
        threshold.cases_found(scores, tested.is_case, tested.weights, SHARES_TABLED) * prevalence
        for scores in (tested.risk + tested.unwell, tested.age)
    )
    return list(zip(SHARES_TABLED.tolist(), by_model.tolist(), by_age.tolist(), strict=True))


def _recorded(model: Model, record: dict[str, Any]) -> Model:
    """The card keeps every adaptation in order, as counts and shares only."""
    earlier = model.card.get("adapted", {})
    entry = {"date": datetime.date.today().isoformat(), "from_model": model.version, **record}
    return model.with_card(adapted={**earlier, f"step {len(earlier) + 1}": entry})
