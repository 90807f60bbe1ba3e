"""The program of a research model: any table's columns in, a class and probabilities out, and no clinical rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from glyscreen.decision.coding import UNKNOWN, Field
from glyscreen.model.program.graph import Program
from glyscreen.model.program.network import Network
from glyscreen.model.program.trace import Tracer, Value, all_of, any_of, clip, maximum, select, sigmoid, total

FURTHEST_DEVIATIONS = 5  # keeps a slip of the keyboard near the rows that the network was trained on


@dataclass(frozen=True)
class Input:
    """How one field becomes features. Every feature of an unknown answer is 0: the centre of the training rows."""

    field: Field
    centres: tuple[float, ...]
    """A real field's median, or each choice's share."""
    spread: float = 1.0
    missing_codes: tuple[float, ...] = ()
    often_unknown: bool = False
    """Whether training saw enough unknowns to learn from a feature that marks them."""


def feature_program(inputs: Sequence[Input]) -> Program:
    """What the network sees, in training as in the model file."""
    tracer, features, _ = _traced(inputs)
    return tracer.program(features)


def research_program(inputs: Sequence[Input], network: Network, classes: Sequence[str]) -> Program:
    """The network gives one logit for each class, or with two classes one for the second alone."""
    tracer, features, problems = _traced(inputs)
    logits = tracer.network("classes", network, features)
    chances = [sigmoid(-logits[0]), sigmoid(logits[0])] if len(logits) == 1 else _softmax(logits)
    best, prediction = reduce(maximum, chances), tracer.value(0)
    for index in reversed(range(len(classes))):
        prediction = select(chances[index] >= best, index, prediction)
    return tracer.program(
        {
            "prediction": prediction,
            **({"risk": chances[1]} if len(classes) == 2 else {}),
            **{f"probability.{name}": chance for name, chance in zip(classes, chances, strict=True)},
            **{f"problem.{name}": problem for name, problem in problems.items()},
        }
    )


def _softmax(logits: Sequence[Value]) -> list[Value]:
    """The program has no exponential, but the odds of a sigmoid are one, and are exact for logits up to 0."""
    largest = reduce(maximum, logits)
    odds = [chance / (1 - chance) for chance in (sigmoid(logit - largest) for logit in logits)]
    whole = total(odds)
    return [each / whole for each in odds]


def _traced(inputs: Sequence[Input]) -> tuple[Tracer, dict[str, Value], dict[str, Value]]:
    names = [each.field.name for each in inputs]
    masks = _mask_names([each.field for each in inputs])
    tracer = Tracer([*names, *masks.values()])
    features: list[Value] = []
    problems = {}
    for name, each in zip(names, inputs, strict=True):
        raw = tracer.inputs[name]
        if each.field.kind == "real":
            mask = tracer.inputs[masks[name]]
            known = all_of([mask.equals(1), *(~raw.equals(code) for code in each.missing_codes)])
            problems[name] = ~(mask.equals(1) | mask.equals(0))
            values = [clip((raw - each.centres[0]) / each.spread, -FURTHEST_DEVIATIONS, FURTHEST_DEVIATIONS)]
        else:
            chosen = [raw.equals(index) for index in range(len(each.centres))]
            known = any_of(chosen)
            problems[name] = ~(known | raw.equals(UNKNOWN))
            values = [select(is_chosen, 1, 0) - share for is_chosen, share in zip(chosen, each.centres, strict=True)]
        features += [select(known, value, 0) for value in values]
        if each.often_unknown:
            features.append(select(known, 0, 1))
    return tracer, {str(index): feature for index, feature in enumerate(features)}, problems


def _mask_names(fields: Sequence[Field]) -> Mapping[str, str]:
    taken = {field.name for field in fields}
    masks = {}
    for name in (field.name for field in fields if field.kind == "real"):
        masks[name] = f"{name}.known"
        while masks[name] in taken:  # a table may have a column of that very name
            masks[name] += "_"
    return masks
