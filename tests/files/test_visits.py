from hypothesis import given, settings
from hypothesis import strategies as st

from glyscreen.columns.visits import merge_visits, split_people
from glyscreen.result import Action

HEADER = "participant_code,visit,recorded_at,age,sex,weight_kg,fasting_glucose_mmol,clinic_outcome\n"
WOMAN = {"participant_code": "7", "age": "50", "sex": "female"}


def test_a_follow_up_is_decided_with_the_screening_wherever_it_stands(read, batch):
    text = HEADER + "a7,follow_up,1970-01-01,,,,7.4,\nB,screening,,22,f,55,,\nA7,screening,2026-05-01,62,m,104,,\n"
    text += "A7,follow_up,2026-07-01,,,,,diabetes\nA7,follow_up,2026-08-01,,,,,did_not_attend\nC,follow_up,,,,,5,\n"
    notes = []
    assert [row["action"] for row in batch(text, notes)] == ["refer", "routine", "test", "refer", "refer", "invalid"]
    assert "A follow-up visit but no screening in this file: c." in notes
    joined, _, _ = read(text)
    assert list(map(joined.get, ["age", "fasting_glucose_mmol", "clinic_outcome"])) == ["62", "7.4", "diabetes"]


def test_two_people_with_one_code_stay_apart_and_neither_gets_the_follow_up(read, batch):
    text = HEADER + "7,screening,,22,f,55,,\n7,screening,,62,m,104,,\n7,follow_up,,,,,5.0,\n"
    notes = []
    assert batch(text, notes)[2]["action"] == "invalid"
    assert any("share one code: 7" in note for note in notes)
    assert len(read(text)) == 3


def test_a_pregnancy_ends_only_by_a_later_follow_up():
    screening = WOMAN | {"visit": "screening", "recorded_at": "2025-01-10", "pregnant": "yes"}
    follow_up = {"participant_code": "7", "visit": "follow_up", "pregnant": "no"}
    assert merge_visits([screening, follow_up | {"recorded_at": "2025-12-01"}])["pregnant"] == "no"
    assert merge_visits([screening, follow_up | {"recorded_at": "1970-01-01"}])["pregnant"] == "yes"


def test_who_is_one_person():
    assert split_people([WOMAN, WOMAN, WOMAN | {"age": "51"}]) == [[0, 1, 2]]
    assert split_people([WOMAN, WOMAN | {"age": "53"}]) == [[0], [1]]
    assert split_people([WOMAN | {"village": "a"}, WOMAN | {"village": "b"}]) == [[0], [1]]
    later = WOMAN | {"age": "53", "recorded_at": "2026-01-01"}
    assert split_people([WOMAN | {"recorded_at": "2023-01-01"}, later]) == [[0, 1]]


def test_blank_codes_join_nobody(read):
    assert len(read(HEADER + ",screening,,50,f,,,\n" * 2 + "n/a,screening,,50,f,,,\n" * 2)) == 4


def test_a_repeat_corrects_an_unusable_reading_but_an_unusable_repeat_still_counts(screener):
    bad, good = {"fasting_glucose_mmol": "E-5"}, {"fasting_glucose_mmol": "5.0"}
    young = {"age": "22", "sex": "female"}
    assert screener.screen(**merge_visits([young | bad, good])).action == "routine"
    assert screener.screen(**merge_visits([young | good, bad])).action == "invalid"


def test_a_misaligned_follow_up_is_not_made_whole_by_joining(batch):
    assert batch(HEADER + "7,screening,,22,f,55,,\n7,follow_up,,,,,,25,\n")[1]["action"] == "invalid"


def one_of(*texts):
    return st.sampled_from(["", *texts])


VISIT = st.fixed_dictionaries(
    {"recorded_at": one_of("1970-01-01", "2026-01-01", "2099-01-01"), "visit": one_of("screening", "follow_up")},
    optional={
        "fasting_glucose_mmol": one_of("LO", "2.9", "3.5", "5", "6.99", "7", "18", "HI", "E5"),
        "fasting_glucose_mgdl": one_of("LO", "53", "69", "90", "125", "126", "324", "5"),
        "hba1c_pct": one_of("5", "6.5", "48"),
        "hba1c_mmolmol": one_of("30", "48", "x"),
        "sbp": one_of("80", "120", "165", "180", "999"),
        "dbp": one_of("50", "100", "110", "190"),
        "pulse": one_of("70", "130"),
        **{name: one_of("yes", "no", "unknown", "eh") for name in ("danger_signs", "symptoms", "pregnant")},
    },
).map(lambda visit: {"age": "40", "sex": "female"} | visit)


@settings(max_examples=600)
@given(st.lists(VISIT, min_size=2, max_size=4))
def test_joining_hides_no_referral_and_ignores_the_order_of_arrival(screener, visits):
    merged = merge_visits(visits)
    assert merged == merge_visits(visits[::-1])
    together, *alone = screener.screen_many([merged, *visits])
    most_urgent = min(list(Action).index(result.action) for result in alone)
    assert most_urgent > 1 or list(Action).index(together.action) <= most_urgent
    assert "diabetes_range" in together.reasons or not any("diabetes_range" in result.reasons for result in alone)
