"""What the bundled models promise, checked through the SDK."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyscreen import Screener
from glyscreen.decision.fields import HISTORY
from glyscreen.model import load_model

NAMES = ("dlpd", "shallow")
RISKS = ("risk", "missed_risk", "future_risk")
ROUNDING = 1e-6  # float32
ANSWER = st.sampled_from([None, False, True])
RANGES = {
    "height_cm": (130, 210),
    "weight_kg": (55, 150),
    "waist_cm": (65, 200),
    "bmi": (12, 90),
    "sbp": (70, 260),
    "pulse": (30, 220),
}
PEOPLE = st.fixed_dictionaries(
    {
        "age": st.integers(18, 120),
        "sex": st.sampled_from(["female", "male"]),
        "fasting_glucose_mmol": st.floats(0.6, 6.9),
        **{name: st.none() | st.integers(*limits) for name, limits in RANGES.items()},
        **dict.fromkeys((*HISTORY, "physically_active", "smoker"), ANSWER),
    }
)


@pytest.fixture(scope="module", params=NAMES)
def screener(request):
    return Screener(request.param)


def sweep(screener, person, field, values):
    """Each risk as one answer runs through the values."""
    decided = screener.run(screener.encode({**person, field: value} for value in values))
    return {name: decided[name] for name in RISKS}


def assert_never_falls(risks, names=RISKS):
    for name in names:
        assert (risks[name] > 0).all() and (risks[name] < 0.99).all(), name
        assert (np.diff(risks[name]) >= -ROUNDING).all(), name


@settings(max_examples=200)
@given(PEOPLE)
def test_no_risk_falls_as_a_risk_factor_grows(screener, person):
    least_waist = 9.01 * ((person["weight_kg"] or 0) / (person["height_cm"] or 130) * 100) ** 0.5  # or it is in inches
    assert_never_falls(sweep(screener, person, "waist_cm", np.linspace(max(65, least_waist), 200, 40)))
    for field in ("sbp", "pulse"):
        assert_never_falls(sweep(screener, person, field, np.linspace(*RANGES[field], 40)))
    for field in HISTORY:
        assert_never_falls(sweep(screener, person, field, [False, None, True]))
    assert_never_falls(sweep(screener, person, "physically_active", [True, None, False]))
    assert_never_falls(sweep(screener, person, "age", range(18, 121, 3)))
    heaviest = (person["waist_cm"] / 9.01) ** 2 * (person["height_cm"] or 210) / 100 if person["waist_cm"] else 150
    weights = np.linspace(min(55, heaviest), min(150, heaviest), 20)
    assert_never_falls(sweep(screener, person, "weight_kg", weights), ("risk", "future_risk"))


def random_results(screener, person, **changes):
    """One answer runs through a list of values, for someone whose only blood result is a random reading."""
    ((field, values),) = changes.items()
    return screener.run(screener.encode({**person, "fasting_glucose_mmol": None, field: value} for value in values))


@given(PEOPLE, st.none() | st.floats(0, 72))
def test_random_risk_rises_with_the_reading_in_either_unit_and_decides_below_7_8(screener, person, hours):
    person, mgdl = person | {"hours_since_meal": hours}, np.arange(71, 400, 4)
    results = random_results(screener, person, random_glucose_mgdl=mgdl.tolist())
    risks = results["random_risk"]
    by_mmol = random_results(screener, person, random_glucose_mmol=(mgdl / 18.016).tolist())
    np.testing.assert_allclose(risks, by_mmol["random_risk"], atol=1e-5)
    assert (np.diff(risks) >= -ROUNDING).all() and risks[-1] > risks[0]
    sent_back = (mgdl < 200) & ((mgdl >= 140) | (risks >= screener.model.settings["random_threshold"]))
    assert results["reason.random_needs_fasting"].tolist() == sent_back.tolist()


@given(PEOPLE, st.floats(4, 11))
def test_a_reading_counts_for_more_the_longer_since_the_meal(screener, person, mmol):
    results = random_results(screener, person | {"random_glucose_mmol": mmol}, hours_since_meal=[0, 1, 2, None, 6, 72])
    assert (np.diff(results["random_risk"]) >= -ROUNDING).all()


def test_nobody_with_a_low_reading_is_told_to_fast(screener):
    person = {"age": 70, "sex": "male", "bmi": 48, "family_history": True, "high_glucose_told": True}
    results = random_results(screener, person, random_glucose_mmol=[3.5, 5.5])
    assert results["random_risk"][0] > screener.model.settings["random_threshold"]
    assert results["test_due"].tolist() == [0, 1]


@given(PEOPLE)
def test_the_risks_after_a_fasting_test_rise_with_it_in_either_unit(screener, person):
    mgdl = np.arange(11, 126)
    by_mgdl = sweep(screener, person | {"fasting_glucose_mmol": None}, "fasting_glucose_mgdl", mgdl)
    by_mmol = sweep(screener, person, "fasting_glucose_mmol", mgdl / 18.016)
    assert_never_falls(by_mgdl)
    assert np.ptp(by_mgdl["risk"]) < ROUNDING
    for name in RISKS[1:]:
        np.testing.assert_allclose(by_mgdl[name], by_mmol[name], atol=1e-5)
        assert by_mgdl[name][-1] > 1.2 * by_mgdl[name][0]


@pytest.mark.parametrize("sex", ["female", "male"])
@pytest.mark.parametrize("age", [20, 35, 60, 95])
def test_lean_people_are_still_ranked(screener, age, sex):
    risks = sweep(screener, {"age": age, "sex": sex}, "bmi", [16, 18, 20, 22])["risk"]
    assert (risks[1:] > 1.05 * risks[:-1]).all()


@pytest.mark.parametrize(
    ("person", "low", "high"),
    [
        ({"age": 18, "sex": "female", "height_cm": 140, "weight_kg": 32, "waist_cm": 55}, 0.0001, 0.005),
        ({"age": 45, "sex": "male", "height_cm": 170, "weight_kg": 46, "waist_cm": 64}, 0.001, 0.015),
        ({"age": 55, "sex": "female", "height_cm": 140, "weight_kg": 62, "waist_cm": 96}, 0.04, 0.2),
        ({"age": 95, "sex": "female", "height_cm": 140, "weight_kg": 32}, 0.003, 0.04),
        ({"age": 95, "sex": "male"}, 0.05, 0.15),
        ({"age": 60, "sex": "male", "height_cm": 200, "weight_kg": 340, "waist_cm": 200}, 0.15, 0.6),
    ],
)
def test_rare_bodies_and_ages_get_a_sane_risk(screener, person, low, high):
    assert low < screener.screen(**person).risk < high


@pytest.mark.parametrize("field", ["family_history", "gestational_diabetes", "high_glucose_told", "hypertension_told"])
def test_each_question_that_is_asked_moves_the_risk(screener, field):
    no, unknown, yes = sweep(screener, {"age": 45, "sex": "female"}, field, [False, None, True])["risk"]
    assert no < unknown < yes


def test_a_normal_fasting_result_alone_refers_nobody(screener):
    for age in range(18, 121, 6):
        for sex in ("female", "male"):
            assert screener.screen(age=age, sex=sex, fasting_glucose_mmol=4.8).action == "routine"


def test_the_default_won_cross_validation():
    assert load_model().name == max(NAMES, key=lambda name: load_model(name).card["risk"]["mean_auc_over_kits"])


def test_the_networks_are_small_enough_for_a_form(screener):
    assert sum(network.weight_count for network in screener.model.program.networks.values()) < 1000
