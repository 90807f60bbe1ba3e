"""Find pairs of people who differ by a hundredth in one answer, across a comparison that changes their result.

The comparisons are read from the program, so a new rule gets its cases without anyone listing them.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.coding import Field
from glyscreen.model import Model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.graph import Program
from glyscreen.model.program.network import Floats
from glyscreen.result import RISKS

STEPS_PER_UNIT = 100
SCAN_POINTS = 8  # a derived value falls back to a stand-in where it is implausible, so its two ends may look alike
CLEAR_MARGIN = 5e-5  # any nearer to a cut-off, and float32 may land on the other side


def comparisons(program: Program) -> list[int]:
    return [index for index, node in enumerate(program.nodes) if node.operation in ("at_least", "below")]


def boundary_answers(model: Model, people: Floats) -> Floats:
    """For each comparison and each measurement behind it, the pairs among `people` that show all its effects."""
    program = model.program.only(model.outputs)
    discrete = program.only(output for output in model.outputs if output not in RISKS)
    chosen = []
    for index in comparisons(program):
        left, right = program.nodes[index].operands
        sides = replace(program, outputs={"left": left, "right": right}).only(["left", "right"])
        measurements = [field for field in model.fields if field.unit and field.name in sides.inputs_read()]
        # A risk's threshold is one cut-off, however many answers lead to it.
        for field in measurements[:1] if sides.networks else measurements:
            below, above = _straddle(model, sides, field, people)
            before, after = (evaluate(discrete, side, model.settings) for side in (below, above))
            for person in _most_telling(before, after, list(discrete.outputs).index("action")):
                chosen += [below[person], above[person]]
    return np.array(chosen)


def _straddle(model: Model, sides: Program, field: Field, people: Floats) -> tuple[Floats, Floats]:
    """Everyone whom this answer can take across the comparison, just before it and just after."""

    def moved(steps: NDArray[np.int64]) -> Floats:
        answers = people.copy()
        answers[:, model.inputs.index(field.name)] = steps / STEPS_PER_UNIT
        return answers

    def margin(steps: NDArray[np.int64]) -> Floats:
        left, right = evaluate(sides, moved(steps), model.settings).T
        return np.asarray(left - right)

    constants = [node.detail for node in sides.nodes if node.operation == "constant"]
    if len(sides.nodes) == 2 and constants:
        scan = np.ceil(constants[0] * STEPS_PER_UNIT) + np.array([-1, 0])
    else:
        scan = np.linspace(field.low, field.high, SCAN_POINTS) * STEPS_PER_UNIT
    points = np.rint(scan).astype(np.int64)
    reached = np.array([margin(np.full(len(people), point)) >= 0 for point in points])
    first_change = (reached[1:] != reached[0]).argmax(axis=0)
    low, high = points[first_change], points[first_change + 1]
    while (high - low > 1).any():
        middle = (low + high) // 2
        unchanged = (margin(middle) >= 0) == reached[0]
        low, high = np.where(unchanged, middle, low), np.where(unchanged, high, middle)
    if sides.networks:  # a hundredth of a year moves a risk by less than targets may differ
        low, high = low - STEPS_PER_UNIT // 4, high + STEPS_PER_UNIT // 4
    before, after = margin(low), margin(high)
    clear = (np.abs(before) > CLEAR_MARGIN) & ((np.abs(after) > CLEAR_MARGIN) | (after == 0))
    kept = clear & ((before >= 0) != (after >= 0))
    return moved(low)[kept], moved(high)[kept]


def _most_telling(before: Floats, after: Floats, action: int) -> Iterator[int]:
    """Few people, among whom every output that can change does, and the action changes in every way that it can."""
    shifts = np.where(before[:, action] != after[:, action], before[:, action] * 100 + after[:, action], np.nan)
    effects = np.hstack([before != after, shifts[:, None] == np.unique(shifts)])
    while effects.any():
        person = int(effects.sum(axis=1).argmax())
        yield person
        effects = effects & ~effects[person]
