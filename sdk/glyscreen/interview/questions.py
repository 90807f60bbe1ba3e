"""What a model's program says about asking: which questions, when each applies, and who is picked for a test."""

import secrets
from collections.abc import Mapping

from glyscreen.model import Model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.screener import Screener

ASK = "guide.ask"
# Answers that are checked against each other, with the wording for a pair that does not fit.
CROSS_CHECKS = {
    "weight_kg": ("height_cm", "check.body"),
    "waist_cm": ("height_cm", "check.waist"),
    "dbp": ("sbp", "check.pressure"),
}
REQUIRED = ("age", "sex")
AFTER_GLUCOSE = ("ketones",)


def questions(model: Model) -> list[str]:
    """The fields to ask, in order. The output `guide.ask.<field>` says whether one applies."""
    return [name.removeprefix(f"{ASK}.") for name in model.program.outputs_under(ASK)]


def guide_value(screener: Screener, answers: Mapping[str, object], output: str) -> float:
    model = screener.model
    return float(evaluate(model.program.only([output]), screener.encode([answers]), model.settings)[0, 0])


def draw_for_audit(screener: Screener, answers: Mapping[str, object]) -> dict[str, str]:
    """The sampling columns for one person's record. Call it once for each person.

    Those flagged have a chance of 1, and the rest the model's audit share. Outside the screening it is empty.
    """
    chance = guide_value(screener, answers, "guide.selection_chance")
    if chance < 0:
        return {}
    picked = not guide_value(screener, answers, "guide.flagged") and secrets.SystemRandom().random() < chance
    return {"selection_chance": f"{chance:.6g}", "audit_selected": "yes" if picked else "no"}
