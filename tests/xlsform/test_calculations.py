"""The form's calculations against the SDK, on inputs that its questions would never let through as well."""

from itertools import compress

import numpy as np
import pytest

from glyscreen import Screener
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.screening import THRESHOLD_OF
from glyscreen.history.step import step_program
from glyscreen.interview.flow import flow_program
from glyscreen.model.program.evaluate import evaluate
from glyscreen_export.probes import RISK_TOLERANCE, random_answers
from glyscreen_export.xlsform.stages import FoldingTracer
from xlsform.javarosa import run_cases
from xlsform.made_up import made_up_model


def test_the_form_decides_as_the_sdk_does():
    model = made_up_model(threshold=0.04, missed_threshold=0.05, future_threshold=0.05, slope=0.8, intercept=-0.5)
    answers = random_answers(model, 800)
    results = list(Screener(model, engine="numpy").results(answers))
    for result, decision in zip(results, run_cases(model, answers), strict=True):
        assert (decision.action, decision.test_due, decision.reasons) == (
            result.action,
            result.test_due,
            result.reasons,
        )
        for risk in THRESHOLD_OF:
            assert getattr(decision, risk) == pytest.approx(getattr(result, risk), abs=RISK_TOLERANCE)
    assert len({result.action for result in results}) == 7


@pytest.mark.parametrize("count", [0, 2, 9, 20, 27])
def test_a_stage_is_the_program_with_the_later_answers_unknown(model, count):
    program, answers = model.program, random_answers(model, 300)
    tracer = FoldingTracer(program.inputs)
    stage = tracer.program(tracer.replay(program, tracer.inputs | dict.fromkeys(program.inputs[count:], UNKNOWN)))
    blanked = answers.copy()
    blanked[:, count:] = UNKNOWN
    assert stage.inputs_read() <= set(program.inputs[:count])
    np.testing.assert_allclose(evaluate(stage, answers, model.settings), evaluate(program, blanked, model.settings))


@pytest.mark.parametrize("program", [step_program(), flow_program()], ids=["step", "flow"])
@pytest.mark.parametrize("share_fixed", [0, 0.5, 0.9])
def test_folding_constants_away_changes_no_output(program, share_fixed):
    random = np.random.default_rng(0)
    inputs = random.choice([UNKNOWN, 0, 0, 1, 1, 2, 7, 60, 150], (500, len(program.inputs)))
    is_fixed = random.random(len(program.inputs)) < share_fixed
    inputs[:, is_fixed] = inputs[0, is_fixed]
    tracer = FoldingTracer(program.inputs)
    constants = dict(compress(zip(program.inputs, inputs[0], strict=True), is_fixed))
    folded = tracer.program(tracer.replay(program, tracer.inputs | constants))
    assert len(folded.nodes) < len(program.nodes)
    np.testing.assert_array_equal(evaluate(folded, inputs, {}), evaluate(program, inputs, {}))
