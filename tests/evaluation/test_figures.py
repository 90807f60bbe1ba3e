import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from glyscreen.decision.checked import checked_answers
from glyscreen.errors import GlyscreenError
from glyscreen.statistics.paper_scores import PAPER_SCORES
from glyscreen.statistics.ranking import auc
from glyscreen_training.datasets.cohorts import coded
from glyscreen_training.evaluation.bootstrap import Bootstrap, interval
from glyscreen_training.evaluation.figures import evaluate_model, headline
from glyscreen_training.evaluation.logistic import out_of_fold_risk


@pytest.fixture(scope="module")
def figures(screener, people):
    return evaluate_model(screener.model, coded(people), people.fasting_glucose_mmol >= 7)


@pytest.mark.parametrize(
    ("answers", "ada", "findrisc", "idrs"),
    [
        ({"age": 34, "sex": "female"}, 0, 0, 20),
        ({"age": 40, "sex": "male", "height_cm": 160, "weight_kg": 64, "waist_cm": 94}, 3, 4, 50),
        ({"age": 50, "sex": "female", "bmi": 30, "waist_cm": 88}, 4, 6, 60),
        ({"age": 55, "sex": "female", "bmi": 30.1, "waist_cm": 89.5, "gestational_diabetes": 1}, 5, 15, 60),
        (
            {"age": 65, "sex": "male", "bmi": 40, "waist_cm": 103, "family_history": 1, "physically_active": 0},
            9,
            18,
            90,
        ),
        ({"age": 20, "sex": "female", "hypertension_told": 1, "bp_medication": 1, "high_glucose_told": 1}, 1, 7, 20),
    ],
)
def test_paper_scores_match_their_forms(answers, ada, findrisc, idrs):
    checked = checked_answers(coded(pd.DataFrame([answers])))
    assert [score.points(checked)[0] for score in PAPER_SCORES.values()] == [ada, findrisc, idrs]


def test_figures_match_direct_counts(figures, screener, people):
    risk, is_case = screener.run(coded(people))["risk"], people.fasting_glucose_mmol.to_numpy() >= 7
    tested = risk >= screener.model.settings["threshold"]
    assert {name: figure["value"] for name, figure in figures["scores"]["model"].items()} == pytest.approx(
        {
            "auc": roc_auc_score(is_case, risk),
            "model_auc_gain": 0,
            "share_tested": tested.mean(),
            "sensitivity": tested[is_case].mean(),
            "specificity": 1 - tested[~is_case].mean(),
            "positive_predictive_value": is_case[tested].mean(),
            "negative_predictive_value": 1 - is_case[~tested].mean(),
            "strips_per_case": 1 / is_case[tested].mean(),
        },
        rel=1e-3,
    )
    as_many = figures["missed_testing_as_many"]["ada"]
    assert as_many["missed"]["model"]["value"] == pytest.approx(is_case[np.argsort(-risk)[as_many["tested"] :]].sum())
    assert figures["scores"]["age"]["share_tested"]["value"] == pytest.approx(tested.mean(), abs=1e-3)
    men = people.sex == "male"
    assert figures["groups"]["men"]["auc"]["value"] == pytest.approx(roc_auc_score(is_case[men], risk[men]), abs=1e-4)


def test_a_true_model_is_found_calibrated_and_loses_by_losing_answers(figures):
    for name in ("observed_over_expected", "slope"):
        assert figures["calibration"][name]["value"] == pytest.approx(1, abs=0.2)
    assert figures["kits"]["no_cuff"] == figures["kits"]["full"]
    assert figures["kits"]["age_and_sex"]["auc"]["value"] < figures["kits"]["full"]["auc"]["low"]


def test_unavailable_items_are_named_and_everything_is_json(figures):
    assert figures["unavailable"]["ada"] == ["gestational_diabetes", "hypertension_told", "physically_active"]
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures
    assert headline(figures)["auc"] == figures["scores"]["model"]["auc"]["value"]


def test_the_regression_learns_nothing_from_random_labels(people):
    checked = checked_answers(coded(people[:60]))
    labels = [np.random.default_rng(seed).permutation(60) < 30 for seed in range(10)]
    assert np.mean([auc(each, out_of_fold_risk(checked, each, np.ones(60))) for each in labels]) < 0.55


def test_the_auc_interval_matches_a_plain_bootstrap():
    random = np.random.default_rng(0)
    is_case = random.random(3000) < 0.06
    scores = random.normal(is_case, 1).round(1)
    plain = [auc(is_case[rows], scores[rows]) for rows in random.integers(3000, size=(1000, 3000))]
    fast = interval(Bootstrap(np.ones(3000)).auc(scores, is_case, np.ones(3000, bool)))
    assert [fast["low"], fast["high"]] == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.005)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(1, 5)), max_size=30))
def test_a_weight_counts_as_that_many_people(rows):
    is_case, scores, weights = map(np.array, zip((True, 1, 1), (False, 2, 1), *rows, strict=True))
    found = Bootstrap(weights).auc(scores, is_case, np.ones(len(scores), bool))[0]
    assert found == pytest.approx(auc(is_case.repeat(weights), scores.repeat(weights)))


def test_finding_every_case_still_has_an_interval():
    assert Bootstrap(np.ones(20)).share(np.ones(20), np.ones(20))["low"] == pytest.approx(0.839, abs=1e-3)


def test_too_few_cases_are_refused(screener, people):
    with pytest.raises(GlyscreenError, match="3 of the 100 people"):
        evaluate_model(screener.model, coded(people[:100]), np.arange(100) < 3)
