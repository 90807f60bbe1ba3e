"""Made-up adults whose chance of diabetes follows a known rule."""

import numpy as np
import pandas as pd

from glyscreen.model.program.network import sigmoid
from glyscreen_training.datasets.cohorts import Cohort, coded


def survey(people=3000, seed=0, *, male_weight=0.0, waist_weight=0.05, intercept=-2.2):
    random = np.random.default_rng(seed)
    male = random.random(people) < 0.5
    height = random.normal(155 + 12 * male, 6).round()
    bmi = random.normal(23, 3.5, people).clip(15, 40)
    table = pd.DataFrame(
        {
            "age": random.integers(18, 75, people),
            "sex": np.where(male, "male", "female"),
            "height_cm": height,
            "weight_kg": (bmi * (height / 100) ** 2).round(1),
            "waist_cm": random.normal(82 + 2.3 * (bmi - 23), 5).round(),
            "sbp": random.normal(125, 15, people).round(),
        }
    )
    logit = intercept + 1.5 * (1 - 45 / table.age) + waist_weight * (table.waist_cm - 82) + male_weight * male
    table["chance"] = sigmoid(logit)
    is_case = random.random(people) < table.chance
    table["fasting_glucose_mmol"] = (np.where(is_case, 7.5, 4.5) + random.random(people)).round(1)
    return table


def cohort_of(table, **columns):
    return Cohort.of(coded(table), table.fasting_glucose_mmol >= 7, **{"group": np.arange(len(table)), **columns})
