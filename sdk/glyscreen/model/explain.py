"""Say what raised a person's risk and what to measure next, by running the program again with answers changed."""

from collections.abc import Callable

import numpy as np

from glyscreen.model.file import Model
from glyscreen.model.outputs import ACTIONS, Decisions
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.result import OPEN_ACTIONS, Action, Explanation

MOST_FACTORS = 3
LEAST_RISK_RATIO = 1.1  # a smaller rise is not worth a person's attention
WHAT_IFS = ("guide.healthy", "guide.low", "guide.high")


class Explainer:
    """The program's `guide.<kind>.<name>.<field>` outputs give the changed answers for each what-if."""

    def __init__(self, model: Model, run: Callable[[Floats], Decisions]) -> None:
        self._model, self._run = model, run
        self._what_ifs = model.program.only(name for kind in WHAT_IFS for name in model.program.outputs_under(kind))

    def explain(self, answers: Floats) -> Explanation:
        changed: dict[tuple[str, str], Floats] = {("actual", ""): answers}
        values = evaluate(self._what_ifs, answers[None], self._model.settings)[0]
        for output, value in zip(self._what_ifs.outputs, values, strict=True):
            _, kind, name, field = output.split(".")
            changed.setdefault((kind, name), answers.copy())[self._model.inputs.index(field)] = value
        decisions = self._run(np.array(list(changed.values())))
        risk = dict(zip(changed, decisions["risk"].tolist(), strict=True))
        action = {key: ACTIONS[int(code)] for key, code in zip(changed, decisions["action"], strict=True)}
        actual_risk, actual_action = risk["actual", ""], action["actual", ""]
        if actual_risk < 0:
            return Explanation()

        without = {name: risk[kind, name] for kind, name in changed if kind == "healthy"}
        factors = [name for name in without if 0 <= without[name] * LEAST_RISK_RATIO <= actual_risk]
        swing = {
            name: abs(risk["high", name] - risk["low", name])
            for kind, name in changed
            if kind == "low"
            and actual_action in OPEN_ACTIONS
            and not np.array_equal(changed["low", name], changed["high", name])
            and {action["low", name], action["high", name]} - {actual_action, Action.INVALID}
        }
        return Explanation(
            tuple(sorted(factors, key=without.__getitem__)[:MOST_FACTORS]),
            max(swing, key=swing.__getitem__, default=None),
        )
