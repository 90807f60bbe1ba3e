"""Whether the people who had a blood test can stand for everyone screened, and with what weights.

If mostly flagged people were tested, the cases among the rest are unseen: sensitivity would come out near 100 %
and prevalence too high.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyscreen.adapt.calibration import logit
from glyscreen.decision.answers import encode, is_absent, parse_number
from glyscreen.decision.coding import YES_NO
from glyscreen.decision.fields import BLOOD
from glyscreen.decision.outcome import Mask, outcomes, without
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import SAMPLING
from glyscreen.model import Model, load_model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.statistics.ranking import auc
from glyscreen.statistics.response import NEARLY_EVERYONE, Response, respond, scaled
from glyscreen.statistics.survey import Survey

BALANCED_AUC_GAP = 0.025  # two sets of people are alike in risk if it tells them apart no better, away from 0.5
LEAST_TO_STAND_FOR_OTHERS = 10
# In log odds, the lowest twentieth of people spans about 0.1 of the interquartile range once cut at a threshold,
# and 0.4 or more in older US, Malaysian and Chinese adults. Fewer different risks cannot show that.
CUT_TAIL, LEAST_RISKS_FOR_TAIL = 0.2, 200
_AUDIT = "Test a random share of the unflagged too (adapt --audit-share 0.1)"
CURE = f"{_AUDIT}, or give sampling weights."
CURE_OF_WEIGHTED = f"The weights do not make up for that. {_AUDIT}."

Cells = Sequence[str] | None


@dataclass(frozen=True, eq=False)
class Sample:
    """`weights` is zero for anyone who does not count. Unless `bias` says why not, the rest stand for all eligible."""

    eligible: Mask
    unwell: Mask
    is_case: Mask
    risk: Floats
    weights: Floats
    basis: str
    bias: str | None
    base_weights: Floats
    """How many people each stands for before any blood test: the survey's weights, or ones."""
    flagged: Mask
    cure: str
    """What to do about `bias`."""


def survey_sample(model: Model, survey: Survey, weights_column: str | None = None) -> Sample:
    weights = survey.column(weights_column) if weights_column else None
    return tested_sample(model, survey.answers, weights, *map(survey.column, SAMPLING))


def tested_sample(
    model: Model,
    answers: Floats,
    weights: Cells = None,
    selection_chance: Cells = None,
    audit_selected: Cells = None,
) -> Sample:
    """`weights` is a survey's own column. The last two are the record columns of those names."""
    found = outcomes(answers)
    risk, test_due, flags = evaluate(
        model.program.only(["risk", "test_due", "guide.flagged"]), answers, model.settings
    ).T
    eligible, begun = found.eligible, found.labelled
    # A random reading that still needs a fasting one has settled nothing.
    settled = begun & (test_due == 0)
    chance = numbers(selection_chance, "selection_chance", highest=1) if selection_chance else np.zeros(len(answers))
    flagged = np.where(chance > 0, chance == 1, flags > 0)
    base = np.ones(len(answers)) if weights is None else numbers(weights, "the weights column")
    if weights is not None and _allow_for_testing(base[eligible], begun[eligible], risk[eligible]):
        base = base * (begun | ~eligible)
    covered = eligible & (base > 0)
    counted: Floats
    bases = [] if weights is None else ["the file's sampling weights"]

    if (begun & covered).sum() < NEARLY_EVERYONE * covered.sum() and ((chance > 0) & (chance < 1)).any():
        drawn = np.array([encode(YES_NO, cell) == 1 for cell in audit_selected]) if audit_selected else True
        of_audit = np.divide(base * (begun & drawn), chance, out=np.zeros(len(base)), where=chance > 0)
        of_flagged = respond(begun, base * (eligible & flagged), risk)
        counted = scaled(of_flagged.weights, base, eligible & flagged) + scaled(of_audit, base, eligible & ~flagged)
        bases.append("the audit sample, weighted by chance of selection")
        bias = None
    else:
        response = respond(begun, base * eligible, risk, flagged)
        counted, bias = response.weights, _selected_by_risk(response, begun & covered, covered)
        if response.is_reweighted:
            bases.append("those tested, weighted for non-response by level of risk")

    sent_back = _sent_back(model, answers, found.has["random_glucose"] & (counted > 0))
    if (sent_back & ~settled).any():
        bias = bias or _few_came_back(sent_back, settled)
        counted = np.where(sent_back, scaled(counted * settled, counted, sent_back), counted)
        bases.append("those who came back fasting standing for all who were asked to")
    counted = np.where(settled, counted, 0)

    bias = unflagged_unseen(counted > 0, eligible, flagged) or bias
    bias = bias or _cut_at_threshold(risk[eligible], flagged[eligible], model.settings["threshold"])
    bias = bias or _cut_by_another_model(answers[eligible & ~found.unwell])
    if not begun.any():
        bias = "Nobody has a blood result."
    elif not counted.any():
        bias = "No blood result can be counted."
    if bias and (unsettled := int((begun & ~settled).sum())):
        bias += f" The {unsettled} whose random glucose still needs a fasting one count as untested."
    basis = ", and ".join(bases) or "everyone tested, unweighted"
    cure = CURE if weights is None else CURE_OF_WEIGHTED
    return Sample(eligible, found.unwell, found.diabetes_range, risk, counted, basis, bias, base, flagged, cure)


def numbers(cells: Sequence[str], what: str, highest: float = math.inf) -> Floats:
    """A column of weights or chances, with zero for an empty cell."""
    read = {cell: 0 if is_absent(cell) else parse_number(cell) for cell in set(cells)}
    for cell, number in read.items():
        if number is None or not 0 <= number <= highest:
            limits = "zero or more" if highest == math.inf else f"from 0 to {highest:g}"
            raise GlyscreenError(f"{what} holds {cell[:40]!r}. It must be a number, {limits}.")
    return np.array([read[cell] for cell in cells], np.float64)


def unflagged_unseen(tested: Mask, eligible: Mask, flagged: Mask) -> str | None:
    unflagged = eligible & ~flagged
    seen = int((tested & unflagged).sum())
    if seen < min(LEAST_TO_STAND_FOR_OTHERS, unflagged.sum() / 2):
        return f"Only flagged people were tested: {seen} of the {unflagged.sum()} unflagged have a blood result."
    if (eligible & flagged).any() and not (tested & flagged).any():
        return "None of the flagged people has a blood result."
    return None


def _selected_by_risk(response: Response, tested: Mask, covered: Mask) -> str | None:
    if not response.is_selective:
        return None
    who = "flagged people and others at higher risk" if response.lean > 0 else "people at lower risk"
    return f"The {tested.sum()} tested of {covered.sum()} are not a fair sample: mostly {who} were tested."


def _sent_back(model: Model, answers: Floats, has_random: Mask) -> Mask:
    """Those whose random reading called for another test, whether or not they had it."""
    first = without(answers[has_random], [name for name in BLOOD if not name.startswith("random_glucose")])
    sent_back = has_random.copy()
    if has_random.any():
        sent_back[has_random] = evaluate(model.program.only(["test_due"]), first, model.settings)[:, 0] > 0
    return sent_back


def _few_came_back(sent_back: Mask, settled: Mask) -> str | None:
    """Most cases are among those sent back, so a handful cannot stand for many."""
    asked, came = int(sent_back.sum()), int((sent_back & settled).sum())
    if asked >= LEAST_TO_STAND_FOR_OTHERS and came < min(LEAST_TO_STAND_FOR_OTHERS, asked / 2):
        return f"Only {came} of the {asked} with a raised random reading came back fasting."
    return None


def _allow_for_testing(weights: Floats, tested: Mask, risk: Floats) -> bool:
    """Whether these are the inverse chances of a test, though the untested have them too.

    Then it is the tested alone who, once weighted, have the same spread of risk as everyone.
    """
    if not (weights * tested).any() or not weights[~tested].any():
        return False
    is_weighted, twice = np.repeat([True, False], len(risk)), np.tile(risk, 2)
    of_tested, of_all = (
        abs(auc(is_weighted, twice, np.concatenate([each, np.ones(len(risk))])) - 0.5)
        for each in (weights * tested, weights)
    )
    return of_tested <= BALANCED_AUC_GAP and of_tested < of_all / 2


def _cut_at_threshold(risk: Floats, flagged: Mask, threshold: float) -> str | None:
    """A file of flagged people alone looks fully tested, but its risks stop dead at the threshold."""
    just_above = int(((risk >= threshold) & (risk < 1.5 * threshold)).sum())
    if just_above >= LEAST_TO_STAND_FOR_OTHERS and (~flagged).sum() < just_above / 10:
        return "Only flagged people are in this file: almost nobody's risk is under the threshold."
    return None


def _cut_by_another_model(answers: Floats) -> str | None:
    """Whatever settings flagged these well people, the bundled model's risks then start abruptly, and not low."""
    bundled = load_model()
    risk = evaluate(bundled.program.only(["risk"]), answers, bundled.settings)[:, 0]
    if len(np.unique(risk)) < LEAST_RISKS_FOR_TAIL:
        return None
    quantiles = np.quantile(risk, [0.005, 0.05, 0.25, 0.75])
    tail, _, middle = np.diff(logit(quantiles))
    if quantiles[0] >= bundled.settings["threshold"] and tail < CUT_TAIL * middle:
        return "Only flagged people are in this file: their risks stop dead at some threshold."
    return None
