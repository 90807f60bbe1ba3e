"""The made-up cases are sharp enough that agreeing on them means something."""

import math
from dataclasses import replace

import numpy as np

from glyscreen import Screener
from glyscreen.decision.fields import FIELD
from glyscreen.model.file import compact_json
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.graph import Node
from glyscreen.result import RISKS, Action, Band
from glyscreen_export.boundaries import comparisons
from glyscreen_export.probes import cut_offs
from glyscreen_export.vectors import coded, differences, plain_result


def test_every_code_is_reached(model, made_up):
    decisions = Screener(model).run(coded(model, made_up))
    assert [name for name in model.outputs if "." in name and set(decisions[name]) != {0, 1}] == []
    assert set(decisions["action"]) == set(range(len(Action)))
    assert set(decisions["band"]) == set(range(-1, len(Band)))


def test_both_sides_of_every_cut_off_in_every_unit(model, made_up):
    decision = replace(model, program_json=compact_json(model.program.only(model.outputs).to_json()))
    for name, cuts in cut_offs(decision).items():
        given = {person.get(name) for person in made_up}
        for cut in set(cuts) - {FIELD[name].low} if name == "waist_cm" else cuts:
            assert cut in given, (name, cut)
            assert given & {round(cut - 0.01, 2), round(cut + 0.01, 2)}, (name, cut)


def test_moving_any_cut_off_either_way_changes_some_result(model, made_up):
    """This reaches BMI, waist-to-height, the swap of pressures and the thresholds, as well as plain answers."""
    program = model.program.only(output for output in model.outputs if output not in RISKS)
    answers = coded(model, made_up)
    expected = evaluate(program, answers, model.settings)
    unnoticed = []
    for index in comparisons(program):
        operation, (left, right), _ = program.nodes[index]
        sides = replace(program, outputs={"left": left, "right": right}).only(["left", "right"])
        for shift in np.array([-1, 1]) * (0.005 if sides.networks else 0.02):
            if shift < 0 and program.nodes[right].detail in (0, -0.0005):
                continue  # a negative number never reaches the program
            if (sides.inputs_read(), operation) == ({"waist_cm"}, "at_least"):
                continue  # so small a waist also fails the check against height and weight
            moved = _with_shifted_operand(program, index, shift)
            margins = np.subtract(*evaluate(sides, answers, model.settings).T)
            near = np.abs(margins) <= abs(shift)
            if np.array_equal(evaluate(moved, answers[near], model.settings), expected[near]):
                unnoticed.append((sorted(sides.inputs_read()), operation, program.nodes[right].detail, shift))
    assert unnoticed == []


def _with_shifted_operand(program, index, shift):
    operation, (left, right), _ = program.nodes[index]

    def renumbered(old):
        return old + 2 * (old >= index)

    inserted = [Node("constant", (), shift), Node("add", (right, index)), Node(operation, (left, index + 1))]
    later = [node._replace(operands=tuple(map(renumbered, node.operands))) for node in program.nodes[index + 1 :]]
    outputs = {name: renumbered(node) for name, node in program.outputs.items()}
    return replace(program, nodes=(*program.nodes[:index], *inserted, *later), outputs=outputs)


def test_nan_is_never_routine(model, made_up):
    answers = coded(model, made_up)
    has_nan = np.isnan(answers)
    assert has_nan.any(axis=0).all()
    actions = {result.action for result in Screener(model).results(answers[has_nan.any(axis=1)])}
    assert actions == {Action.INVALID, Action.URGENT}


def test_the_comparison_notices_each_kind_of_difference(model):
    result = plain_result(Screener(model).screen(age=52, sex="female", fasting_glucose_mmol=7.4))
    assert differences(model, result, result | {"risk": result["risk"] + 5e-6}) == {}
    changes = [("risk", result["risk"] + 2e-5), ("risk", None), ("risk", math.nan), ("action", "test"), ("reasons", [])]
    for name, value in changes:
        assert list(differences(model, result, result | {name: value})) == [name]
