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
from glyscreen.decision.outcome import Mask, outcomes
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import SAMPLING
from glyscreen.model import Model, load_model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.statistics.ranking import auc
from glyscreen.statistics.survey import Survey

# Testing follows risk if risk predicts who was tested this well (as AUC away from 0.5), and beyond chance.
SELECTIVE_AUC_GAP, SELECTIVE_Z = 0.05, 3
NEARLY_EVERYONE = 0.95
LEAST_UNFLAGGED_TESTED = 10
# In log odds, the lowest twentieth of people spans about 0.1 of the interquartile range once cut at a threshold,
# and 0.4 or more in older US, Malaysian and Chinese adults. Fewer different risks cannot show that.
CUT_TAIL, LEAST_RISKS_FOR_TAIL = 0.2, 200
CURE = "Test a random share of the unflagged too (adapt --audit-share 0.1), or give sampling weights."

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
    bias: str | None = None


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
    """`weights` is a survey's own column for its blood sample. The last two are the record columns of those names."""
    found = outcomes(answers)
    risk, test_due, flags = evaluate(
        model.program.only(["risk", "test_due", "guide.flagged"]), answers, model.settings
    ).T
    eligible, flagged = found.eligible, flags > 0
    # A random reading that still needs a fasting one has settled nothing.
    tested = found.labelled & (test_due == 0)
    chance = numbers(selection_chance, "selection_chance", highest=1) if selection_chance else np.zeros(len(answers))

    if weights is not None:
        given, basis = numbers(weights, "the weights column"), "the file's sampling weights"
        counted, covered = given * tested, eligible & (given > 0)
        bias = _unflagged_unseen(counted > 0, eligible, flagged)
        if not bias and not _restore_balance(counted[eligible], risk[eligible]):
            bias = _follows_risk(tested[covered], risk[covered])  # household weights, say, know nothing of testing
    elif tested.sum() < NEARLY_EVERYONE * eligible.sum() and ((chance > 0) & (chance < 1)).any():
        drawn = np.array([encode(YES_NO, cell) == 1 for cell in audit_selected]) if audit_selected else True
        flagged = np.where(chance > 0, chance == 1, flagged)
        counted = _audit_weights(chance, tested & (flagged | drawn), eligible, flagged)
        basis, bias = (
            "the audit sample, weighted by chance of selection",
            _unflagged_unseen(counted > 0, eligible, flagged),
        )
    else:
        counted, basis = tested.astype(np.float64), "everyone tested, unweighted"
        bias = _unflagged_unseen(tested, eligible, flagged) or _follows_risk(tested[eligible], risk[eligible])
    bias = bias or _cut_at_threshold(risk[eligible], flagged[eligible], model.settings["threshold"])
    bias = bias or _cut_by_another_model(answers[eligible & ~found.unwell])
    if not found.labelled.any():
        bias = "Nobody has a blood result."
    elif not counted.any():
        bias = "No blood result can be counted."
    if bias and (unsettled := int((found.labelled & ~tested).sum())):
        bias += f" The {unsettled} whose random glucose still needs a fasting one count as untested."
    return Sample(eligible, found.unwell, found.diabetes_range, risk, counted, basis, bias)


def numbers(cells: Sequence[str], what: str, highest: float = math.inf) -> Floats:
    """A column of weights or chances, with zero for an empty cell."""
    read = {cell: 0 if is_absent(cell) else parse_number(cell) for cell in set(cells)}
    for cell, number in read.items():
        if number is None or not 0 <= number <= highest:
            limits = "zero or more" if highest == math.inf else f"from 0 to {highest:g}"
            raise GlyscreenError(f"{what} holds {cell[:40]!r}. It must be a number, {limits}.")
    return np.array([read[cell] for cell in cells], np.float64)


def _audit_weights(chance: Floats, selected: Mask, eligible: Mask, flagged: Mask) -> Floats:
    """Inverse chances, scaled within the flagged and the unflagged to make up for those who never came back."""
    weights = np.divide(selected, chance, out=(selected & flagged).astype(np.float64), where=chance > 0)
    for group in (eligible & flagged, eligible & ~flagged):
        if weights[group].any():
            weights[group] *= group.sum() / weights[group].sum()
    return weights


def _unflagged_unseen(tested: Mask, eligible: Mask, flagged: Mask) -> str | None:
    unflagged = eligible & ~flagged
    seen = int((tested & unflagged).sum())
    if seen < min(LEAST_UNFLAGGED_TESTED, unflagged.sum() / 2):
        return f"Only flagged people were tested: {seen} of the {unflagged.sum()} unflagged have a blood result."
    if (eligible & flagged).any() and not (tested & flagged).any():
        return "None of the flagged people has a blood result."
    return None


def _follows_risk(tested: Mask, risk: Floats) -> str | None:
    done, rest = int(tested.sum()), int((~tested).sum())
    if not done or done >= NEARLY_EVERYONE * len(tested):
        return None
    gap = auc(tested, risk) - 0.5
    by_chance = math.sqrt((done + rest + 1) / (12 * done * rest))  # the Mann-Whitney standard error
    if abs(gap) > max(SELECTIVE_AUC_GAP, SELECTIVE_Z * by_chance):
        who = "flagged people and others at higher risk" if gap > 0 else "people at lower risk"
        return f"The {done} tested of {len(tested)} are not a fair sample: mostly {who} were tested."
    return None


def _restore_balance(weights: Floats, risk: Floats) -> bool:
    """Whether the tested, once weighted, have the same spread of risk as everyone."""
    is_weighted = np.repeat([True, False], len(risk))
    gap = auc(is_weighted, np.tile(risk, 2), np.concatenate([weights, np.ones(len(risk))])) - 0.5
    return abs(gap) <= SELECTIVE_AUC_GAP / 2  # everyone includes the tested, which halves the gap


def _cut_at_threshold(risk: Floats, flagged: Mask, threshold: float) -> str | None:
    """A file of flagged people alone looks fully tested, but its risks stop dead at the threshold."""
    just_above = int(((risk >= threshold) & (risk < 1.5 * threshold)).sum())
    if just_above >= LEAST_UNFLAGGED_TESTED and (~flagged).sum() < just_above / 10:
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
