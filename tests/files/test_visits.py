"""Several rows of one person, in batch and in the commands that count people."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen.columns.cells import record_reader
from glyscreen.columns.dates import iso_time
from glyscreen.decision.fields import FIELD
from glyscreen.history.identity import split_people
from glyscreen.history.ids import identified
from glyscreen.statistics.survey import read_people

HEADER = "participant_code,visit,recorded_at,age,sex,weight_kg,fasting_glucose_mmol,clinic_outcome\n"
WOMAN = {"participant_code": "7", "age": "50", "sex": "female"}


def actions(rows):
    return [row["action"] for row in rows]


def column(survey, name):
    return survey.answers[:, list(FIELD).index(name)].tolist()


def test_a_follow_up_is_decided_with_the_screening_wherever_it_stands(save, batch):
    text = HEADER + "a7,follow_up,2026-05-03,,,,7.4,\nB,screening,,22,f,55,,\nA7,screening,2026-05-01,62,m,104,,\n"
    text += "A7,follow_up,2026-07-01,,,,,did_not_attend\nA7,follow_up,2026-08-01,,,,,diabetes\nC,follow_up,,,,,5,\n"
    notes = []
    assert actions(batch(text, notes)) == ["refer", "routine", "test", "refer", "not_screened", "invalid"]
    assert "A follow-up visit but no screening in this file: C." in notes
    survey = read_people(save(text))
    assert sorted(
        zip(*(column(survey, name) for name in ("age", "fasting_glucose_mmol", "diagnosed_diabetes")), strict=True)
    ) == [
        (-1, 5, -1),
        (22, -1, -1),
        (62, 7.4, -1),
    ]


def test_two_people_with_one_code_stay_apart_and_neither_gets_the_follow_up(save, batch):
    text = HEADER + "7,screening,,22,f,55,,\n7,screening,,62,m,104,,\n7,follow_up,,,,,5.0,\n"
    notes = []
    assert actions(batch(text, notes)) == ["routine", "test", "invalid"]
    assert any("share one code: 7" in note for note in notes)
    assert len(read_people(save(text))) == 3


def test_a_row_that_is_corrected_withdrawn_or_erased_shows_what_stands(batch):
    text = "participant_code,record_id,replaces,visit,age,sex,fasting_glucose_mmol\n"
    text += "A,1,,screening,62,m,15.4\nA,2,1,screening,26,m,5.4\nB,1,,screening,62,m,25\nB,2,1,withdrawn,,,\n"
    text += "1132-7973-4322,1,,screening,62,m,25\n113279734322,2,,erased,,,\n"
    shown = [(row["action"], row["reasons"]) for row in batch(text)]
    assert shown == [*[("routine", "")] * 2, *[("not_screened", "withdrawn")] * 2, *[("not_screened", "erased")] * 2]


def test_a_finding_of_unknown_order_does_not_hide_a_referral(batch):
    text = HEADER + "A,screening,2026-03-01,62,m,104,,\nA,follow_up,2026-03-02,,,,19,\nA,follow_up,,,,,,no_diabetes\n"
    assert actions(batch(text)) == ["test", "urgent", "urgent"]


def test_a_second_screening_does_not_hide_an_open_referral_or_borrow_an_old_reading(save, batch):
    text = HEADER + "A,screening,2022-03-01,30,f,55,8,\nA,screening,2026-03-01,34,f,55,,\n"
    text += "B,screening,2022-03-01,58,m,104,4.8,\nB,screening,2026-03-01,62,m,104,,\n"
    assert actions(batch(text)) == ["refer", "refer", "routine", "test"]
    survey = read_people(save(text))
    assert (column(survey, "age"), column(survey, "fasting_glucose_mmol")) == ([34, 62], [-1, -1])


def test_dates_are_read_in_the_order_that_the_file_shows_or_else_not_at_all(batch):
    text = (
        HEADER
        + "A,screening,01/02/2026,62,m,104,,\nA,follow_up,03/02/2026,,,,8,\nA,follow_up,02/03/2026,,,,,no_diabetes\n"
    )
    notes = []
    assert actions(batch(text, notes))[1] == "refer"
    assert any("day or the month" in note for note in notes)
    assert actions(batch(text + "B,screening,25/02/2026,22,f,55,,\n"))[1:3] == ["refer", "routine"]
    assert actions(batch(text, toml='dates = "day-first"'))[1:] == ["refer", "routine"]


@given(st.datetimes(datetime(2001, 1, 1), datetime(2069, 1, 1)))
def test_a_time_as_people_write_it(time):
    whole = time.replace(microsecond=0).isoformat()
    assert (
        iso_time(f"{time:%d/%m/%Y %H:%M:%S}", "day-first")
        == iso_time(f"{time:%m-%d-%y %I:%M:%S %p}", "month-first")
        == whole
    )
    assert iso_time(f"{time:%d %B %Y}") == iso_time(f"{time:%Y/%m/%d}") == whole[:10]


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("No diabetes", "no_diabetes"),
        ("Hypertension; Diabetes confirmed", "diabetes hypertension"),
        ("no diabetes + other", "no_diabetes other"),
        ("not diabetes", "not diabetes"),
        ("DID NOT ATTEND", "did_not_attend"),
    ],
)
def test_outcomes_as_people_write_them(cell, read):
    assert record_reader("clinic_outcome")(cell) == read


def test_an_outcome_that_contradicts_itself_settles_nothing(batch):
    text, notes = HEADER + "A,screening,2026-03-01,62,m,104,9,\nA,follow_up,2026-03-09,,,,,diabetes no_diabetes\n", []
    assert actions(batch(text, notes)) == ["refer", "refer"]
    assert any("contradicts itself" in note for note in notes)


def test_who_is_one_person():
    def people(*rows):
        return split_people(identified(rows))

    assert people(WOMAN, WOMAN | {"age": "51"}) == [[0, 1]]
    assert people(WOMAN, WOMAN | {"age": "53"}) == [[0], [1]]
    assert people(WOMAN | {"village": "a"}, WOMAN | {"village": "b"}) == [[0], [1]]
    assert people(WOMAN | {"village": "a"}, {"participant_code": "7", "sbp": "120"}) == [[0, 1]]
    later = WOMAN | {"age": "53", "recorded_at": "2026-01-01"}
    assert people(WOMAN | {"recorded_at": "2023-01-01"}, later) == [[0, 1]]
    ours = {"participant_code": "1132-7973-4322"}
    assert people(WOMAN | ours, ours | {"age": "9", "sex": "male", "village": "b"}) == [[0, 1]]


def test_blank_codes_join_nobody(save):
    assert len(read_people(save(HEADER + ",screening,,50,f,,,\n" * 2 + "n/a,screening,,50,f,,,\n" * 2))) == 4


def test_a_misaligned_follow_up_is_not_made_whole_and_closes_nothing(batch):
    assert actions(batch(HEADER + "7,screening,,22,f,55,,\n7,follow_up,,,,,,25,\n"))[1] == "invalid"
    assert actions(batch(HEADER + "7,screening,,22,f,55,8,\n7,follow_up,,,,,,other,x\n"))[1] == "refer"
