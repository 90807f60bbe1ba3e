import numpy as np
import pytest

from glyscreen import Screener
from glyscreen.decision.outcome import outcomes
from glyscreen.model import load_model
from glyscreen.statistics.path import path_tables, whole_path

# Flags a risk of 2 % or more, and nothing else, so that each person's path can be followed by hand.
MODEL = load_model().with_settings(threshold=0.02, missed_threshold=1, random_threshold=1)
YOUNG, OLD = {"age": 25, "sex": "female", "bmi": 20}, {"age": 65, "sex": "male", "bmi": 33}


def path(people, weights=None, model=MODEL):
    answers = Screener(model).encode(people)
    weights = np.ones(len(people)) if weights is None else np.array(weights, float)
    return whole_path({"model": model}, answers, outcomes(answers).diabetes_range, weights)


def counts(found, meeting):
    return {way: list(each.values()) for way, each in found["per_1000"][meeting].items()}


def test_each_person_is_followed_to_the_end():
    readings = [(OLD, 12, 8), (OLD, 8, 7.5), (OLD, 6, 5), (OLD, 5, 7.2), (YOUNG, 9, 7.1)]
    found = path([who | {"random_glucose_mmol": fed, "fasting_glucose_mmol": fasted} for who, fed, fasted in readings])
    # Strips, return trips, clinic visits, cases found, cases missed.
    assert counts(found, "after_a_meal") == {
        "model": [1000, 200, 400, 400, 400],
        "everyone": [1600, 600, 600, 600, 200],
        "over_40": [1200, 400, 400, 400, 400],
        "ada": [1200, 400, 400, 400, 400],
    }
    assert counts(found, "fasting")["everyone"] == [1000, 0, 800, 800, 0]
    assert "stands in" not in path_tables(found, {"model": "Ours"})[-1].caption


def test_weights_and_the_audit_sample_count():
    people = [YOUNG | {"fasting_glucose_mgdl": 140}, OLD | {"fasting_glucose_mgdl": 90}]
    found = path(people, [3, 1], MODEL.with_settings(audit_share=0.2))
    assert counts(found, "fasting")["model"] == pytest.approx([400, 0, 150, 150, 600])
    assert counts(found, "after_a_meal")["everyone"] == [1750, 750, 750, 750, 0]
    assert "For 2 people the fasting result stands in" in path_tables(found, {"model": "Ours"})[-1].caption


def test_a_case_that_only_another_test_shows_is_found_by_missed_risk_alone():
    people = [OLD | {"fasting_glucose_mmol": 6.8, "hba1c_pct": 7}]
    found = counts(path(people, model=load_model()), "fasting")
    assert (found["model"], found["everyone"]) == ([1000, 0, 1000, 1000, 0], [1000, 0, 0, 0, 1000])


@pytest.mark.parametrize(
    ("results", "meetings"),
    [({"hba1c_pct": 7}, ["fasting"]), ({"random_glucose_mmol": 12}, ["after_a_meal"])],
)
def test_a_file_with_one_kind_of_result_has_one_table(results, meetings):
    found = path([OLD | results])
    assert list(found["per_1000"]) == meetings
    assert counts(found, meetings[0])["model"] == [1000, 0, 1000, 1000, 0]
