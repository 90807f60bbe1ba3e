import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen.decision.nesting import SAID_BY, worth_saying
from glyscreen.history.state import reasons
from glyscreen.interview.units import unit_doubt
from glyscreen.result import Action
from glyscreen.wording import describe

RANK = {code: rank for rank, action in enumerate(list(Action)[:-1]) for code in reasons(action)}


def test_only_the_gravest_of_three_pressures_is_said(screener):
    result = screener.screen(age=25, sex="male", bmi=20, sbp=190, dbp=115)
    assert {"very_high_pressure", "high_pressure", "raised_pressure"} <= set(result.reasons)
    assert [line for line in describe(result) if "Blood pressure is" in line] == [
        "  - Blood pressure is dangerously high."
    ]


def test_a_reason_gives_way_only_to_one_at_least_as_serious():
    assert [(code, other) for code, graver in SAID_BY.items() for other in graver if RANK[other] > RANK[code]] == []


@given(st.lists(st.sampled_from(reasons()), min_size=1, unique=True))
def test_the_action_always_keeps_a_reason(codes):
    assert min(map(RANK.get, worth_saying(codes))) == min(map(RANK.get, codes))


@pytest.mark.parametrize(
    ("typed", "in_mmol", "in_mgdl"),
    [
        ("7,2", None, "refuse"),
        ("१२.४", None, "refuse"),
        ("33.3", None, "refuse"),
        ("9", None, None),
        ("10", "confirm", "confirm"),
        ("12.0", "confirm", "confirm"),
        ("45.5", "confirm", "confirm"),
        ("55", "confirm", "confirm"),
        ("56", None, None),
        ("125.5", None, None),
        *((text, None, None) for text in ("HI", "lo", "<20", "", "1x")),
    ],
)
def test_which_readings_may_be_in_the_other_unit(typed, in_mmol, in_mgdl):
    assert (unit_doubt("ogtt_2h_mmol", typed), unit_doubt("ogtt_2h_mgdl", typed)) == (in_mmol, in_mgdl)


def test_flags_refuse_decimals_in_a_low_mgdl_and_name_the_unit_of_what_fits_both(cli):
    person = ("screen", "--age", 50, "--sex", "f")
    refused = cli(*person, "--random-glucose-mgdl", 12.4, status=2)
    assert (refused.stdout, "--random-glucose-mmol 12.4" in refused.stderr) == ("", True)
    assert "URGENT" in cli(*person, "--danger-signs", "yes", "--random-glucose-mgdl", 22.4, status=2).stdout
    assert "45 mmol/L: glucose is high" in cli(*person, "--random-glucose-mmol", 45).stderr
