from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyscreen import Screener
from glyscreen.decision.coding import Field
from glyscreen.decision.screening import feature_matrix
from glyscreen.model import load_model
from glyscreen.model.program import trace
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Layer, Network
from glyscreen_export.build import ExportRefused, assemble, build_screening_model, check_back_ends
from glyscreen_export.probes import random_answers
from glyscreen_export.quantise import quantise


def test_quantising_keeps_signs_and_stays_within_half_a_step():
    weights = np.random.default_rng(0).standard_normal((6, 9)) * [[0], [1e-3], [1], [1], [10], [100]]
    (layer,) = quantise(Network(tuple("abcdefghi"), (Layer(weights, np.zeros(6), "linear"),))).layers
    assert layer.weights.dtype == np.int8
    assert (layer.weights * weights >= 0).all()
    assert (np.abs(layer.real_weights - weights) <= layer.scales[:, None] * 0.5001).all()


def test_refuses_a_network_that_int8_spoils():
    model = load_model()
    answers = random_answers(model, 2000)
    answers[:, model.inputs.index("sex")] = 0
    # Beside a huge weight on a feature that never varies, the one that matters rounds to zero.
    fragile = Network(("male", "age"), (Layer(np.array([[1000.0, 1.0]]), np.zeros(1), "linear"),))
    labels = feature_matrix(answers, ["age"])[:, 0] > 0
    with pytest.raises(ExportRefused, match="AUC"):
        build_screening_model(
            "x", {**model.program.networks, "risk": fragile}, model.settings, {}, {"risk": (answers, labels)}
        )


def test_refuses_back_ends_that_disagree():
    model = load_model()
    with pytest.raises(ExportRefused, match="disagree"):
        check_back_ends(replace(model, graph=model.with_settings(intercept=0.01).graph), random_answers(model, 500))


NUMBERS = [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: trace.clip(a * b, -9, 9), trace.minimum, trace.maximum]
NUMBERS += [
    lambda a, b: trace.select((a >= b) | ~(a < 1), a, 2),
    lambda a, b: trace.select(a.equals(b) & (b > 0), 1, b),
]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(NUMBERS), st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=15))
def test_any_program_lowers_to_a_graph_with_the_same_outputs(steps):
    tracer = trace.Tracer("xyz")
    values = [*tracer.inputs.values(), tracer.setting("level")]
    for operation, first, second in steps:
        values.append(operation(values[first % len(values)], values[second % len(values)]))
    program = tracer.program({str(index): value for index, value in enumerate([*values, values[-1] >= 0])})
    model = assemble("random", "screening", [Field(name, "number") for name in "xyz"], program, {"level": 3}, {})
    inputs = np.random.default_rng(0).integers(-4, 5, (100, 3)).astype(float)
    assert np.array_equal(
        Screener(model, engine="litert").run(inputs).values, evaluate(program, inputs, model.settings)
    )
