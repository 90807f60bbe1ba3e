"""Made-up people and the SDK's result for each, to hold any binding of a model to it.

A case is a person's answers as a caller gives them: numbers, booleans, a choice, `HI` or `LO`, and nothing for unknown.
"""

import gzip
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import permutations
from typing import Any

import numpy as np

from glyscreen.decision.answers import encode
from glyscreen.decision.coding import UNKNOWN, UNREADABLE, Field
from glyscreen.decision.fields import SAFETY
from glyscreen.decision.screening import HIGH_BAND_RISK, THRESHOLD_OF
from glyscreen.interview.questions import REQUIRED
from glyscreen.model import Model
from glyscreen.model.file import compact_json
from glyscreen.model.program.network import Floats
from glyscreen.result import Result
from glyscreen.screener import Screener
from glyscreen_export.boundaries import boundary_answers
from glyscreen_export.probes import RISK_TOLERANCE, random_answers

FORMAT_VERSION = 1
RESULT_NAMES = [field.name for field in fields(Result) if field.name not in ("prediction", "probabilities")]
# -1 is there because the program's own code for unknown must not be open to callers.
CARELESS_NUMBERS = (math.nan, math.inf, -math.inf, -1.0, -5.0, 1e8)
WELL_ADULT = {"age": 20.0, "sex": "female", "bmi": 21.0, "family_history": False, "high_glucose_told": False}
CHILD = {"age": 9.0, "sex": "male"}

Case = dict[str, Any]


def cases(model: Model) -> list[Case]:
    """Both sides of every cut-off, patterns of unknowns, meter messages and careless values in every field."""
    people = _with_gaps(model, random_answers(model, 1500))
    generated = np.vstack([boundary_answers(model, people), people[:300]])
    made_up = [*(_case(model.fields, row) for row in generated.tolist()), *_unknowns(model), *_odd_values(model)]
    made_up += [WELL_ADULT | {one: True, other: yes} for one, other in permutations(SAFETY, 2) for yes in (True, False)]
    return list({str(case): case for case in made_up}.values())


def _with_gaps(model: Model, answers: Floats) -> Floats:
    """From nearly full records to nearly empty ones. In a full one, some urgent rule usually hides all the others."""
    random = np.random.default_rng(0)
    gaps = random.random(answers.shape) < random.uniform(-0.2, 0.9, (len(answers), 1))
    optional = [field.name not in REQUIRED for field in model.fields]
    return np.where(gaps & optional, UNKNOWN, answers)


def _case(model_fields: Sequence[Field], coded: Sequence[float]) -> Case:
    def answer(field: Field, value: float) -> object:
        if value == UNREADABLE or field.kind not in ("yes_no", "choice"):
            return value
        return field.choices[int(value)] if field.kind == "choice" else bool(value)

    return {f.name: answer(f, value) for f, value in zip(model_fields, coded, strict=True) if value != UNKNOWN}


def _unknowns(model: Model) -> Iterator[Case]:
    """Each answer as the only one missing, and as the only one given, with and without age and sex."""
    many = random_answers(model, 200)
    full = _case(model.fields, [float(np.sort(column[column >= 0])[(column >= 0).sum() // 2]) for column in many.T])
    required = {name: full[name] for name in REQUIRED}
    yield from ({}, full)
    for name, value in full.items():
        yield {other: answer for other, answer in full.items() if other != name}
        yield {name: value}
        yield required | {name: value}


def _odd_values(model: Model) -> Iterator[Case]:
    for field in model.fields:
        messages = ("HI", "LO") if field.unit else ()
        for person in (WELL_ADULT, CHILD) if field.unit else (WELL_ADULT,):
            for value in (*CARELESS_NUMBERS, *messages):
                yield person | {field.name: value}
        yield WELL_ADULT | {"danger_signs": True, field.name: math.nan}
        if field.unit:
            yield WELL_ADULT | {field.name: 0.0}


def coded(model: Model, people: Iterable[Mapping[str, object]]) -> Floats:
    """The program's input. A binding passes NaN on; only Python reads it as a data frame's empty cell."""

    def code(field: Field, value: object) -> float:
        return value if isinstance(value, float) and math.isnan(value) else encode(field, value)

    return np.array([[code(field, person.get(field.name)) for field in model.fields] for person in people], np.float64)


def plain_result(result: Result) -> dict[str, Any]:
    """What every binding gives, in JSON's types."""
    values = {name: getattr(result, name) for name in RESULT_NAMES}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


def is_settled(model: Model, result: Mapping[str, Any]) -> bool:
    """False if a risk is so near a threshold that rounding may decide."""
    levels = [(risk, model.settings[setting]) for risk, setting in THRESHOLD_OF.items() if risk in model.outputs]
    levels.append(("risk", HIGH_BAND_RISK))
    return all(result[risk] is None or abs(result[risk] - level) > RISK_TOLERANCE for risk, level in levels)


def differences(model: Model, expected: Mapping[str, Any], actual: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Where two results disagree. Risks must be close, and all else equal unless a risk is at its threshold."""

    def agree(name: str) -> bool:
        if name not in THRESHOLD_OF:
            return expected[name] == actual[name] or not is_settled(model, expected)
        if expected[name] is None or actual[name] is None:
            return expected[name] is actual[name]
        return bool(abs(expected[name] - actual[name]) <= RISK_TOLERANCE)

    return {name: (expected[name], actual[name]) for name in expected if not agree(name)}


def vectors_file(model: Model) -> bytes:
    """Gzipped JSON. It has no NaN or infinity, so those are the texts `NaN`, `Infinity` and `-Infinity`."""
    people = cases(model)
    inputs = coded(model, people)
    results = map(plain_result, Screener(model, engine="numpy").results(inputs))
    vectors = [
        {
            "answers": {name: _json_value(value) for name, value in person.items()},
            "input": list(map(_json_value, row)),
            "result": result,
        }
        for person, row, result in zip(people, inputs.tolist(), results, strict=True)
        if is_settled(model, result)
    ]
    content = {"format": FORMAT_VERSION, "model": model.version, "risk_tolerance": RISK_TOLERANCE, "cases": vectors}
    return gzip.compress(compact_json(content), compresslevel=6, mtime=0)


def _json_value(value: object) -> object:
    return compact_json(value).decode() if isinstance(value, float) and not math.isfinite(value) else value
