import numpy as np
import pytest

from glyscreen import Screener
from glyscreen.decision.fields import FIELD
from glyscreen.statistics.sampling import tested_sample as sample_of

SCREENER = Screener()
FASTING, RANDOM = (list(FIELD).index(f"{test}_glucose_mmol") for test in ("fasting", "random"))
SIZE = 40_000


@pytest.fixture(scope="module")
def survey():
    """Everyone's answers with a fasting result, their rank by risk from 0 to 1, and a draw for each."""
    random = np.random.default_rng(0)
    answers = np.full((SIZE, len(FIELD)), -1.0)
    columns = {"age": random.integers(18, 75, SIZE), "sex": random.integers(0, 2, SIZE)}
    for name, values in (columns | {"bmi": random.lognormal(3.15, 0.17, SIZE)}).items():
        answers[:, list(FIELD).index(name)] = values
    rank = SCREENER.run(answers)["risk"].argsort().argsort() / SIZE
    answers[:, FASTING] = np.where(random.random(SIZE) < 0.3 * rank**2, 8, 5)
    return answers, rank, random.random(SIZE)


def sample_with(answers, tested, weights=None, **sampling):
    answers = answers.copy()
    answers[~tested, FASTING] = -1
    cells = {
        name: list(map(str, values)) for name, values in ({"weights": weights} | sampling).items() if values is not None
    }
    return sample_of(SCREENER.model, answers, **cells)


def prevalence(sample):
    assert sample.bias is None
    return np.average(sample.is_case, weights=sample.weights)


@pytest.mark.parametrize(("lowest", "highest"), [(0.76, 1), (1, 0.76), (0.5, 0.9)])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_non_response_is_allowed_for(survey, lowest, highest, is_weighted):
    answers, rank, draw = survey
    weights = 300 - 200 * rank if is_weighted else None
    sample = sample_with(answers, draw < lowest + (highest - lowest) * rank, weights)
    assert prevalence(sample) == pytest.approx(np.average(answers[:, FASTING] > 7, weights=weights), abs=0.002)
    assert "non-response" in sample.basis


def test_testing_by_risk_is_refused_and_a_weighted_survey_is_not_told_to_give_weights(survey):
    answers, rank, draw = survey
    plain, weighted = (sample_with(answers, (rank > 0.5) | (draw < 0.2), each) for each in (None, 1 + draw))
    assert "not a fair sample" in plain.bias and "not a fair sample" in weighted.bias
    assert "give sampling weights" in plain.cure and "give" not in weighted.cure.lower()


@pytest.mark.parametrize("share", [0.2, 0.7])
def test_weights_that_allow_for_testing_are_not_corrected_again(survey, share):
    answers, rank, draw = survey
    sample = sample_with(answers, (rank > 0.5) | (draw < share), np.where(rank > 0.5, 1, 1 / share))
    assert prevalence(sample) == pytest.approx((answers[:, FASTING] > 7).mean(), abs=0.004)
    assert sample.base_weights.sum() == pytest.approx(SIZE, rel=0.02)


def test_household_weights_and_an_audit_draw_multiply(survey):
    answers, rank, draw = survey
    weights, chance = 300 - 200 * rank, np.where(rank > 0.5, 1, 0.2)
    sample = sample_with(answers, draw < chance, weights, selection_chance=chance)
    assert prevalence(sample) == pytest.approx(np.average(answers[:, FASTING] > 7, weights=weights), abs=0.004)


def test_those_who_came_back_fasting_stand_for_those_who_did_not(survey):
    answers, rank, draw = survey
    answers, is_case = answers.copy(), answers[:, FASTING] > 7
    is_sent_back = is_case | (rank > 0.9)
    answers[:, RANDOM] = np.where(is_sent_back, 9, 4.2)
    assert prevalence(sample_with(answers, is_sent_back & (draw < 0.4))) == pytest.approx(is_case.mean(), abs=0.004)
    assert "came back fasting" in sample_with(answers, is_sent_back & (draw < 0.001)).bias
