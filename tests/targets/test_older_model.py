"""A model file in format 1 lacks the last field and the fourth network, and runs in every target as it did."""

from pathlib import Path

import pytest

from glyscreen import History, Screener

OLDER = Path(__file__).parents[1] / "sdk" / "stored" / "format-1.tflite"
FED = {"age": 66, "sex": "male", "random_glucose_mmol": 5.7, "hours_since_meal": 1}


@pytest.mark.parametrize("engine", ["litert", "numpy"])
def test_it_keeps_its_fixed_rule_and_passes_over_the_new_field(engine):
    screener = Screener(OLDER, engine=engine)
    history = History(screener=screener)
    history.add(age=66, sex="male")
    for result in (screener.screen(**FED), history.screen(random_glucose_mmol=5.7, hours_since_meal=1)):
        assert (result.reasons[-1], result.random_risk) == ("random_needs_fasting", None)
    assert Screener().screen(**FED).action == "routine"


@pytest.mark.parametrize(
    ("target", "output"),
    [("c", "out.h"), ("java", "out"), ("js", "out.mjs"), ("tflite", "out"), ("web", "out"), ("xlsform", "out.xlsx")],
)
def test_it_can_be_exported(cli, tmp_path, target, output):
    cli("export", target, "--model", OLDER, "-o", output)
    assert (tmp_path / output).exists()
