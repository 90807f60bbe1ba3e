import numpy as np
import pandas as pd
import pytest

from glyscreen.errors import GlyscreenError
from glyscreen.statistics import sampling
from glyscreen.statistics.population import evaluable
from glyscreen_training.datasets.cohorts import coded


@pytest.fixture
def population(screener):
    def of(people, everyone=False):
        answers = coded(people)
        return evaluable(answers, sampling.tested_sample(screener.model, answers), everyone)

    return of


def with_hba1c(people, who):
    return people.assign(hba1c_pct=np.where(who, 5.5, np.nan))


def test_one_kind_of_test_is_enough(population, people):
    assert len(population(people).is_case) == len(people)


def test_a_subsample_with_more_tests_is_the_population(population, people):
    half = with_hba1c(people, people.index % 2 == 0)
    assert len(population(half).is_case) == len(people) / 2
    assert len(population(half, everyone=True).is_case) == len(people)


def test_random_readings_for_the_rest_do_not_hide_the_fasting_subsample(population, people):
    fasted = people.index % 2 == 0
    survey = with_hba1c(people, True).assign(
        fasting_glucose_mmol=people.fasting_glucose_mmol.where(fasted), random_glucose_mmol=np.where(fasted, np.nan, 5)
    )
    assert len(population(survey).is_case) == len(people) / 2


def test_a_few_gaps_in_a_test_leave_nobody_out(population, people):
    assert len(population(with_hba1c(people, people.index % 10 > 0)).is_case) == len(people)


def test_a_confirming_test_does_not_choose_the_population(population, people):
    assert len(population(with_hba1c(people, people.fasting_glucose_mmol >= 5.6)).is_case) == len(people)


def test_sites_with_different_tests_all_count(population, people):
    split = with_hba1c(people, people.index % 2 == 0)
    split.loc[::2, "fasting_glucose_mmol"] = np.nan
    assert len(population(split).is_case) == len(people)


def test_a_survey_without_a_scale_or_with_only_yes_ticked_keeps_its_people(population, people):
    ticked = people.drop(columns="weight_kg").assign(diagnosed_diabetes=np.where(people.index < 100, 1, np.nan))
    found = population(ticked)
    assert len(found.is_case) == len(people) - 100
    assert list(found.description["left_out"].values()) == [100]


def test_copied_rows_count_once_but_people_who_are_merely_alike_all_count(population, people):
    twice = population(pd.concat([people, people[:1000]]))
    assert (len(twice.is_case), twice.description["left_out"]) == (len(people), {"repeating an earlier row": 1000})
    assert len(population(people[["age", "sex", "fasting_glucose_mmol"]]).is_case) == len(people)


def test_a_file_that_never_says_who_is_diagnosed_gets_a_caution(population, people):
    assert "already diagnosed" in population(people).description["cautions"][0]
    assert not population(people.assign(diagnosed_diabetes=0)).description["cautions"]


def test_a_file_of_those_whom_other_settings_flagged_is_refused(population, screener, people):
    with pytest.raises(GlyscreenError, match="Only flagged people are in this file"):
        population(people[screener.run(coded(people))["risk"] >= 0.05])
    assert population(people[people.age >= 60]).is_case.any()


def test_unconfirmed_random_readings_are_named_as_the_cause(population, people):
    with pytest.raises(GlyscreenError, match="random glucose still needs a fasting one"):
        population(people.drop(columns="fasting_glucose_mmol").assign(random_glucose_mmol=6))


def test_results_from_flagged_people_alone_are_refused(population, screener, people):
    flagged = screener.run(coded(people))["risk"] >= screener.model.settings["threshold"]
    with pytest.raises(GlyscreenError, match="Only flagged people"):
        population(people.assign(fasting_glucose_mmol=people.fasting_glucose_mmol.where(flagged)))


@pytest.mark.parametrize(("name", "counts"), [("nhanes-2017-2020.csv", (3195, 202)), ("malaysia.csv", (3823, 560))])
def test_the_real_surveys(population, shared_data, name, counts):
    found = population(pd.read_csv(shared_data / name))
    assert (len(found.is_case), found.is_case.sum()) == counts
    assert sum(found.description["left_out"].values()) == found.description["rows"] - counts[0]
