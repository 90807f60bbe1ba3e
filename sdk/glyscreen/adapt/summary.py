"""What `glyscreen adapt` prints."""

from collections.abc import Iterator

from glyscreen.adapt.calibration import CASES_FOR_SLOPE, Calibration
from glyscreen.adapt.fit import FOLDS, Adaptation
from glyscreen.adapt.goal import Goal
from glyscreen.adapt.performance import Proportion
from glyscreen.model import Model

MEASURES = {
    "sensitivity": ("Sensitivity", ".0%"),
    "share_flagged": ("Share flagged for a test", ".0%"),
    "strips_per_case": ("Strips per case found", ".1f"),
    "observed_over_expected": ("Observed / expected cases", ".2f"),
}


def summary(original: Model, adaptation: Adaptation, goal: Goal) -> Iterator[str]:
    record = adaptation.record
    if "people" in record:
        yield f"{record['people']:,} people, of whom {record['eligible']:,} are adults who get a risk."
        if goal.strips:
            yield (
                f"{goal.strips:,} strips for {goal.people:,} people, less {goal.waste:.0%} waste and "
                f"{goal.retests:.0%} retests, give a first test to {record['goal']['share_tested']:.1%} of such adults."
            )
        yield f"Threshold: {original.settings['threshold']:.4f} -> {adaptation.model.settings['threshold']:.4f}"
        yield f"Flagged for a test: {record['share_flagged_before']:.1%} -> {record['share_flagged']:.1%} of them"
    if record["audit_share"] or goal.audit_share is not None:
        yield f"Audit sample: {record['audit_share']:.0%} of the unflagged are drawn for a test."
    if adaptation.after:
        yield f"\n{record['cases']:,} cases among {record['tested']:,} with blood results ({record['sample']})."
        yield f"A case is in the diabetes range by {' or '.join(record['tests'])}, so risk now means that."
        if record["left_out"]:
            yield f"Left out: {'; '.join(f'{count:,} {why}' for why, count in record['left_out'].items())}."
        yield _calibration(adaptation.calibration, record["cases"])
        yield f"\n{'With 95% intervals':<28}{'Before':<22}After ({FOLDS}-fold cross-validated)"
        for name, (label, style) in MEASURES.items():
            yield f"{label:<28}{_range(adaptation.before[name], style):<22}{_range(adaptation.after[name], style)}"
        yield f"\nFor each 1,000 adults screened:\n{'Strips used':>11}{'Cases found':>14}{'By age alone':>15}"
        for share, by_model, by_age in adaptation.yields:
            yield f"{share * 1000:>11,.0f}{by_model * 1000:>14.1f}{by_age * 1000:>15.1f}"
    yield from adaptation.notes


def _calibration(calibration: Calibration, cases: int) -> str:
    intercept = f"Calibration: intercept {calibration.intercept:+.2f} (+/- {calibration.intercept_margin:.2f})"
    if calibration.slope_margin is not None:
        return f"{intercept}, slope {calibration.slope:.2f} (+/- {calibration.slope_margin:.2f})."
    why = f"that needs {CASES_FOR_SLOPE} cases" if cases < CASES_FOR_SLOPE else "the data give no reason to"
    return f"{intercept}. The slope is not refitted: {why}."


def _range(estimate: Proportion, style: str) -> str:
    return f"{estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})"
