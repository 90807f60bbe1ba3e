"""Rebuild the bundled models from NHANES, the Malaysian survey and the Chinese cohort."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from glyscreen.files.atomic import write_file
from glyscreen.model import Model
from glyscreen_export.build import build_screening_model
from glyscreen_training.datasets import cohorts
from glyscreen_training.datasets.cohorts import Cohort, under_cut_off
from glyscreen_training.datasets.nhanes import TEST_CYCLE
from glyscreen_training.evaluation.figures import evaluate_model, headline
from glyscreen_training.screening import recipes
from glyscreen_training.screening.field_conditions import metered_copies
from glyscreen_training.screening.fitting import CrossValidation, Fitted, fit_network
from glyscreen_training.screening.networks import ARCHITECTURES
from glyscreen_training.screening.sources import Sources
from glyscreen_training.screening.validation import (
    auc_of_glucose,
    by_kit,
    counts,
    figures,
    threshold_for_sensitivity,
    threshold_for_yield,
)

# A cut-off tuned on Americans misses most cases elsewhere, so the default must reach both.
NHANES_SENSITIVITY, MALAYSIA_SENSITIVITY = 0.97, 0.82
CASES_AMONG_REFERRALS = 1 / 7
FUTURE_THRESHOLD = 0.05  # a one-in-twenty chance of diabetes before the next routine screening
MISSED_TRAINING_CYCLES, MISSED_TEST_CYCLES = (2005, 2007, 2009, 2011), (2013, 2015)
SITE_FOLDS = 5


class Trained(NamedTuple):
    """One network, with the people on whom its quantisation is checked and its part of the card."""

    fitted: Fitted
    threshold: float
    people: Cohort
    trained_on: str
    card: dict[str, Any]


def rebuild(sources: Sources, folder: Path, seed: int, say: Callable[[str], None]) -> None:
    """Write each architecture's model, and name the winner of cross-validation in default.txt."""
    models = [build_model(architecture, sources, seed, say) for architecture in ARCHITECTURES]
    winner = max(models, key=lambda model: model.card["risk"]["mean_auc_over_kits"])
    for model in models:
        model.save(folder / f"{model.name}.tflite")
    write_file(folder / "default.txt", f"{winner.name}\n")
    say(f"Wrote both models to {folder}. The default is {winner.name}.")


def build_model(architecture: str, sources: Sources, seed: int, say: Callable[[str], None]) -> Model:
    trained = {}
    for role, train in {"risk": _risk, "missed_risk": _missed_risk, "future_risk": _future_risk}.items():
        trained[role] = part = train(architecture, sources, seed)
        say(
            f"{architecture} {role}: cross-validated AUC {part.card['cross_validation']['auc']:.3f}, "
            f"threshold {part.threshold:.4f}, {part.fitted.network.weight_count} weights"
        )
    model = build_screening_model(
        architecture,
        {role: part.fitted.network for role, part in trained.items()},
        {role.replace("risk", "threshold"): part.threshold for role, part in trained.items()},
        {
            "architecture": architecture,
            "seed": seed,
            "trained_on": {role: part.trained_on for role, part in trained.items()},
            **{role: part.card for role, part in trained.items()},
        },
        {role: (part.people.answers, part.people.is_case) for role, part in trained.items()},
    )
    tests = {
        "nhanes_2017_2020": cohorts.nhanes_evaluable(sources.nhanes[sources.nhanes.cycle == TEST_CYCLE]),
        "malaysia": cohorts.malaysia_evaluable(sources.malaysia),
    }
    return model.with_card(
        evaluation={name: headline(evaluate_model(model, test.answers, test.is_case)) for name, test in tests.items()}
    )


def _risk(architecture: str, sources: Sources, seed: int) -> Trained:
    everyone = cohorts.nhanes_for_risk(sources.nhanes[sources.nhanes.cycle < TEST_CYCLE])
    evaluable, malaysia = everyone[everyone.representative], cohorts.malaysia_evaluable(sources.malaysia)
    fit = partial(fit_network, architecture, recipes.RISK, seed)
    by_cycle, fitted = CrossValidation(fit, everyone, len(np.unique(everyone.group))), fit(everyone)
    threshold = min(
        threshold_for_sensitivity(evaluable, by_cycle.risk(evaluable), NHANES_SENSITIVITY),
        threshold_for_sensitivity(malaysia, fitted.risk(malaysia.answers), MALAYSIA_SENSITIVITY),
    )
    kits = by_kit(evaluable, by_cycle.risk, threshold)
    diagnosed = int((everyone.weight < 1).sum())
    trained_on = (
        f"US adults in NHANES 2001-2016: {len(evaluable):,} undiagnosed with HbA1c and fasting glucose, "
        f"{len(everyone) - len(evaluable) - diagnosed:,} with HbA1c alone, "
        f"and {diagnosed:,} diagnosed at a small weight."
    )
    card = {
        "threshold_rule": f"The highest that finds {NHANES_SENSITIVITY:.0%} of cases in NHANES cross-validation and "
        f"{MALAYSIA_SENSITIVITY:.0%} in the Malaysian survey, whose sensitivity is therefore not an external result.",
        "cross_validation": {"held_out": "each survey cycle", **counts(evaluable), **kits["full"]},
        "mean_auc_over_kits": round(fmean(kit["auc"] for kit in kits.values()), 5),
        "kits": kits,
    }
    return Trained(fitted, threshold, evaluable, trained_on, card)


def _missed_risk(architecture: str, sources: Sources, seed: int) -> Trained:
    recipe, nhanes = recipes.MISSED_RISK, sources.nhanes
    training, test = (
        cohorts.second_tested(nhanes[chosen], nhanes.cycle[chosen])
        for chosen in map(nhanes.cycle.isin, (MISSED_TRAINING_CYCLES, MISSED_TEST_CYCLES))
    )
    fit = partial(fit_network, architecture, recipe, seed)
    by_cycle, fitted = CrossValidation(fit, training, len(MISSED_TRAINING_CYCLES)), fit(training)
    random = np.random.default_rng(seed + 1)
    metered = metered_copies(training, random)
    threshold = threshold_for_yield(metered, by_cycle.risk(metered), CASES_AMONG_REFERRALS)

    def tested_on(everyone: Cohort, risk_of: Callable[[Cohort], Any]) -> dict[str, Any]:
        people, by_meter = under_cut_off(everyone), metered_copies(everyone, random)
        risk = risk_of(people)
        return {
            **counts(people),
            **figures(people, risk, threshold),
            "cases_gained": int(people.is_case[risk >= threshold].sum()),
            "auc_of_glucose_alone": auc_of_glucose(people),
            "with_meter_error": figures(by_meter, risk_of(by_meter), threshold),
        }

    people = under_cut_off(training)
    card = {
        "threshold_rule": "The lowest at which one referral in seven is a case in every held-out cycle, "
        "with a glucometer's error and 95% confidence.",
        "cross_validation": {"held_out": "each survey cycle", **tested_on(training, by_cycle.risk)},
        "nhanes_2013_2016": tested_on(test, lambda each: fitted.risk(each.answers)),
        "malaysia": tested_on(cohorts.second_tested(sources.malaysia), lambda each: fitted.risk(each.answers)),
        "kits": by_kit(people, by_cycle.risk, threshold),
    }
    trained_on = (
        f"{len(training):,} undiagnosed US adults in NHANES 2005-2012 with fasting glucose, HbA1c and a 2-hour test, "
        "whenever their fasting result, with a glucometer's error added, was under the cut-off."
    )
    return Trained(fitted, threshold, people, trained_on, card)


def _future_risk(architecture: str, sources: Sources, seed: int) -> Trained:
    people = sources.china
    fit = partial(fit_network, architecture, recipes.FUTURE_RISK, seed)
    by_site, fitted = CrossValidation(fit, people, SITE_FOLDS), fit(people)
    risk, at_end = by_site.risk(people), by_site.risk(people, as_designed=True)
    sites = [people.group == site for site in np.unique(people.group)]
    ratios = [people.is_case[site].sum() / at_end[site].sum() for site in sites if people.is_case[site].sum() >= 100]
    card = {
        "threshold_rule": f"A {FUTURE_THRESHOLD:.0%} chance of diabetes within {cohorts.FUTURE_YEARS} years.",
        "follow_up": f"The odds grow as the years of follow-up to the power {fitted.design_weight:.2f}. "
        "Calibration is checked at each person's own follow-up.",
        "cross_validation": {
            "held_out": f"whole sites, in {SITE_FOLDS} folds",
            **counts(people),
            **figures(people, risk, FUTURE_THRESHOLD, at_end),
            "auc_of_glucose_alone": auc_of_glucose(people),
            "observed_over_expected_range_of_large_sites": [round(float(each(ratios)), 2) for each in (min, max)],
        },
    }
    trained_on = (
        f"{len(people):,} adults without diabetes at health checks in China, followed for 2 to 7.6 years "
        "(Chen and others 2018). It has not been tested in any other country."
    )
    return Trained(fitted, FUTURE_THRESHOLD, people, trained_on, card)
