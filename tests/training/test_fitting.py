from dataclasses import replace

import numpy as np
import pytest

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.screening import feature_matrix
from glyscreen.errors import GlyscreenError
from glyscreen.model import load_model
from glyscreen.model.program.network import Layer, Network, sigmoid
from glyscreen_export.probes import random_answers
from glyscreen_training.datasets.cohorts import COLUMN, Cohort, under_cut_off
from glyscreen_training.screening import networks
from glyscreen_training.screening.field_conditions import OPTIONAL, hide_answers, metered_copies
from glyscreen_training.screening.fitting import CrossValidation, Fitted, fine_tune, fit_network, logits
from glyscreen_training.screening.recipes import RISK, TrainingRecipe
from glyscreen_training.screening.validation import threshold_for_yield
from training.made_up_survey import cohort_of, survey

RECIPE = TrainingRecipe(("age_levelling", "male", "waist_to_height", "sbp"))


@pytest.mark.parametrize("architecture", networks.ARCHITECTURES)
def test_a_network_learns_a_known_risk_and_repeats_with_its_seed(architecture):
    table = survey(20_000, male_weight=-0.8)
    fitted, again = (fit_network(architecture, RECIPE, 3, cohort_of(table)) for _ in range(2))
    risk = fitted.risk(cohort_of(table).answers)
    assert np.abs(risk - table.chance).mean() < 0.012
    np.testing.assert_array_equal(risk, again.risk(cohort_of(table).answers))


@pytest.mark.parametrize("architecture", networks.ARCHITECTURES)
def test_risk_cannot_fall_with_waist_even_if_the_data_say_so(architecture):
    network = fit_network(architecture, RECIPE, 0, cohort_of(survey(waist_weight=-0.1))).network
    features = np.random.default_rng(0).normal(0, 2, (5000, 4))
    assert (network(features + np.array([0, 0, 0.5, 0])) >= network(features) - 1e-12).all()


def test_the_design_of_a_study_is_taken_out_of_the_risk():
    table = survey(30_000)
    random = np.random.default_rng(1)
    log_years = np.log(random.uniform(2, 8, len(table)) / 3)
    seen = random.random(len(table)) < sigmoid(np.log(table.chance / (1 - table.chance)) + 1.5 * log_years)
    cohort = replace(cohort_of(table, design=log_years), is_case=np.asarray(seen))
    fitted = fit_network("shallow", RECIPE, 0, cohort)
    assert fitted.design_weight == pytest.approx(1.5, abs=0.15)
    assert fitted.risk(cohort.answers).mean() == pytest.approx(table.chance.mean(), rel=0.07)


def test_folding_batch_normalisation_changes_no_logit():
    random = np.random.default_rng(0)
    model = networks.build("dlpd", RECIPE.floors, random)
    model.set_weights([random.uniform(0.1, 1, weights.shape) for weights in model.get_weights()])
    features = random.normal(size=(200, 4))
    np.testing.assert_allclose(networks.to_network(model, RECIPE.features)(features), model(features), atol=1e-5)


@pytest.mark.parametrize("layers", [1, 3])
def test_fine_tuning_keeps_what_the_new_people_were_not_asked(layers):
    model = load_model("dlpd")
    network, cohort = model.program.networks["risk"], cohort_of(survey())
    tuned = fine_tune(network, RISK, layers, random_answers(model, 2000), 0, cohort).network
    no, yes = cohort.answers.copy(), cohort.answers.copy()
    no[:, COLUMN["family_history"]], yes[:, COLUMN["family_history"]] = 0, 1
    assert 0.2 < np.mean(logits(tuned, yes) - logits(tuned, no)) < 0.8
    assert np.allclose(tuned.layers[0].weights, network.layers[0].real_weights) == (layers == 1)


def test_nobody_is_scored_by_a_fit_that_saw_their_group():
    cohort = cohort_of(survey(600), group=np.arange(600) % 12)
    seen = []

    def fit(people):
        seen.append(set(people.group))
        return Fitted(Network(("age",), (Layer(np.zeros((1, 1)), np.array([len(seen) - 1.0]), "linear"),)))

    risk = CrossValidation(fit, cohort, 4).risk(cohort)
    scored_by = np.log(risk / (1 - risk)).round().astype(int)
    assert set(scored_by) == {0, 1, 2, 3}
    assert not any(group in seen[fold] for group, fold in zip(cohort.group, scored_by, strict=True))


def test_hiding_blanks_whole_kits_but_never_age_or_sex():
    answers = np.ones((20_000, len(COLUMN)))
    hide_answers(answers, np.random.default_rng(0))
    hidden = answers == UNKNOWN
    assert {name for name in COLUMN if hidden[:, COLUMN[name]].any()} == set(OPTIONAL)
    assert hidden[:, [COLUMN["sbp"], COLUMN["dbp"], COLUMN["pulse"]]].all(axis=1).mean() > 0.1


def test_a_meter_carries_people_across_the_cut_off_and_leaves_the_cohort_alone():
    cohort = cohort_of(survey(400).assign(fasting_glucose_mmol=7.0))
    metered = under_cut_off(metered_copies(cohort, np.random.default_rng(0)))
    assert metered.weight.sum() == pytest.approx(200, rel=0.1)
    assert metered.answers[:, COLUMN["fasting_glucose_mmol"]].max() < 7
    assert (cohort.answers[:, COLUMN["fasting_glucose_mmol"]] == 7).all() and (cohort.weight == 1).all()


def test_the_referral_threshold_holds_in_the_worst_group():
    random = np.random.default_rng(0)
    risk, group = random.uniform(0, 0.3, 40_000), np.arange(40_000) % 2
    is_case = random.random(40_000) < risk * np.where(group, 1, 0.7)
    cohort = Cohort.of(np.zeros((40_000, 1)), is_case, group)
    threshold = threshold_for_yield(cohort, risk, 1 / 7)
    assert 1 / 7 < is_case[(group == 0) & (risk >= threshold)].mean() < 1 / 6
    with pytest.raises(GlyscreenError, match="no threshold"):
        threshold_for_yield(cohort, risk, 0.5)


def test_features_stay_small_for_any_answers():
    model = load_model()
    names = sorted({name for network in model.program.networks.values() for name in network.features})
    largest = np.abs(feature_matrix(random_answers(model, 20_000), names)).max(axis=0)
    limits = {"random_glucose": 6.1}  # it passes 4 only in the diabetes range
    assert [name for name, size in zip(names, largest, strict=True) if size >= limits.get(name, 4)] == []
