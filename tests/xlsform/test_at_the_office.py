"""A follow-up from the form, once it is joined to the screening that the form could not see."""

import random
from datetime import date, timedelta

import pytest

from glyscreen import History, Screener
from glyscreen.decision.person import BODY
from glyscreen.history.records import RESULT
from glyscreen.history.state import CARRIED_DAYS, LASTING
from glyscreen.model import load_model
from xlsform.javarosa import open_form, to_xform
from xlsform.people import FOLLOW_UP, NO_TO_ALL, SCREENING, SENT, random_follow_up, random_visit, reading, without

SCREENED_ON = date(2026, 3, 2)
RETEST = NO_TO_ALL | FOLLOW_UP
HEAVY = {"age": 66, "weight_kg": 105, "waist_cm": 125, "family_history": "yes"}
YOUNG = {"age": 22, "sex": "male"}
YOUNG_AND_HEAVY = YOUNG | {"weight_kg": 125, "waist_cm": 135}


@pytest.fixture(scope="module")
def screener():
    return Screener(load_model(), engine="numpy")


@pytest.fixture(scope="module")
def submit(screener):
    """The records of one person's visits, a week apart."""
    with open_form(to_xform(screener.model)) as phone:

        def submit(*visits):
            records = []
            for week, answers in enumerate(visits):
                phone.work_through(answers | ({"calc_card": records[0]["participant_code"]} if records else {}))
                assert phone.can_finish()
                records.append(phone.record() | {"recorded_at": str(SCREENED_ON + timedelta(weeks=week))})
            return records

        yield submit


@pytest.mark.parametrize(
    ("screening", "follow_up", "need"),
    [
        ({}, RETEST | reading(4.6), "rescreen"),
        (HEAVY, RETEST | HEAVY, "test"),
        (HEAVY, RETEST | HEAVY | reading(7.4), "clinic"),
        (reading(7.4), RETEST | reading(4.6), "clinic"),
        (reading(7.4), RETEST | reading(4.6) | SENT | {"clinic_outcome": "did_not_attend"}, "clinic"),
        (reading(25), RETEST | reading(4.6) | SENT, "clinic_today"),
        (reading(4.6), RETEST | reading(4.6) | SENT, "clinic"),
        (reading(7.4), SENT | {"clinic_outcome": "no_diabetes"}, "rescreen"),
        (reading(7.4), SENT | {"clinic_outcome": "intermediate"}, "glucose_recheck"),
        (reading(7.4) | {"sbp": 165}, SENT | {"clinic_outcome": "diabetes hypertension"}, None),
        (reading(7.4), RETEST | SENT | {"clinic_outcome": "diabetes", "in_diabetes_care": "yes"} | reading(8), None),
        (reading(7.4), RETEST | SENT | {"clinic_outcome": "diabetes"} | reading(25), "clinic_today"),
        (reading(7.4) | {"pregnant": "yes", "age": 30}, SENT | {"clinic_outcome": "diabetes"}, None),
        ({"danger_signs": "yes", "age": "", "sex": ""}, SENT | {"clinic_outcome": "other"}, None),
        (YOUNG_AND_HEAVY, without(RETEST, *BODY) | YOUNG | reading(6.8, eaten="2_to_4"), "test"),
        (reading(4.6) | {"sbp": 145}, RETEST | reading(4.6), "rescreen"),
        (reading(4.6) | {"sbp": 145}, RETEST | reading(4.6) | {"sbp": 145}, "clinic"),
    ],
)
def test_the_two_submissions_give_the_right_need(submit, screener, screening, follow_up, need):
    most_pressing = History(submit(SCREENING | screening, follow_up)[::-1], screener).need
    assert (most_pressing and most_pressing.name) == need


def test_the_saved_result_neither_opens_nor_closes_a_need(submit, screener):
    seeded = random.Random(2)
    for _ in range(30):
        screening = random_visit(seeded)
        same = {name: answer for name, answer in (NO_TO_ALL | screening).items() if name in (*LASTING, *CARRIED_DAYS)}
        first, second = submit(screening, without(random_follow_up(seeded), *BODY) | same)
        assert History([first, second], screener).needs == History([first, without(second, *RESULT)], screener).needs
