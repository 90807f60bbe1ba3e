"""Made-up inputs that reach every branch of a program, for holding its back ends to each other."""

from collections import defaultdict

import numpy as np

from glyscreen.decision.coding import UNKNOWN, UNREADABLE
from glyscreen.decision.fields import BLOOD, SAFETY
from glyscreen.model import Model
from glyscreen.model.program.network import Floats

RISK_TOLERANCE = 1e-5
USUAL_RANGES = {
    "age": (10, 90),
    "height_cm": (140, 195),
    "weight_kg": (38, 130),
    "waist_cm": (55, 135),
    "bmi": (15, 45),
    "sbp": (85, 175),
    "dbp": (50, 105),
    "pulse": (50, 125),
    "fasting_glucose_mmol": (3.5, 7.5),
    "fasting_glucose_mgdl": (63, 135),
    "random_glucose_mmol": (3.5, 12),
    "random_glucose_mgdl": (63, 216),
    "hours_since_meal": (0, 9),
}


def cut_offs(model: Model) -> dict[str, list[float]]:
    """For each input, the constants that the program compares it with."""
    nodes, found = model.program.nodes, defaultdict(set)
    for node in nodes:
        if node.operation in ("at_least", "below"):
            answer, cut = (nodes[operand] for operand in node.operands)
            if (answer.operation, cut.operation) == ("input", "constant"):
                found[answer.detail].add(round(cut.detail, 2))
    return {name: sorted(cuts) for name, cuts in found.items()}


def random_answers(model: Model, people: int, seed: int = 0) -> Floats:
    """Coded answers for a screening model: usual values, values at and beside cut-offs, unknown and unreadable ones."""
    random, cuts = np.random.default_rng(seed), cut_offs(model)
    columns = []
    for field in model.fields:
        if field.kind in ("yes_no", "choice"):
            values = (random.random(people) < (0.15 if field.name in SAFETY else 0.5)).astype(np.float64)
        else:
            usual = random.uniform(*USUAL_RANGES.get(field.name, (field.low, field.high / 3)), people)
            at_cut = random.choice(cuts[field.name], people) + random.choice([-0.1, 0, 0.1], people)
            values = np.where(random.random(people) < (0.5 if field.name in BLOOD else 0.15), at_cut, usual).round(1)
        unknown_share = 0.02 if field.name in ("age", "sex") else 0.88 if field.name in BLOOD else 0.4
        values[random.random(people) < (0.7 if field.name in SAFETY else unknown_share)] = UNKNOWN
        values[random.random(people) < 0.005] = UNREADABLE
        columns.append(values)
    return np.stack(columns, axis=1)
