"""Make survey answers look like a health worker's: some missing, and measured with a tape and a glucometer."""

import numpy as np

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.features import MEAL_OVER_HOURS, MEAL_PEAK_HOURS
from glyscreen.decision.fields import HABITS, HISTORY
from glyscreen.model.program.network import Floats
from glyscreen.statistics.path import FASTING, RANDOM
from glyscreen_training.datasets.cohorts import COLUMN, Cohort

EQUIPMENT = {
    "tape": ("waist_cm",),
    "cuff": ("sbp", "dbp", "pulse"),
    "scale": ("height_cm", "weight_kg", "bmi"),
    "history": (*HISTORY, *HABITS),
}
OPTIONAL = tuple(name for names in EQUIPMENT.values() for name in names)
# Each kit, and the answers that it cannot give.
KITS = {"full": (), **{f"no_{item}": names for item, names in EQUIPMENT.items()}, "age_and_sex": OPTIONAL}

KIT_MISSING_SHARE = 0.12
ANSWER_MISSING_SHARE = 0.04
TAPE_ERROR_CM = 3.0
# NHANES measures at the iliac crest, which reads higher than WHO's midpoint (Health Reports 2012;23(3):53-60).
WHO_SITE_LESS_CM = {"female": 2.2, "male": 0.8}
# One standard deviation. ISO 15197 allows 95 % of readings to lie within 15 %, and most meters do better.
METER_ERROR_SHARE = 0.05
METER_READINGS = 10
# NHANES's blood is venous. Soon after a meal a finger-prick reads higher, by a share that these data cannot show.
MOST_FINGER_PRICK_EXCESS = 0.15
TAPPED_HOURS, TAPS_CHANGE_AT_HOURS = (1, 3, 6), (2, 4)  # what the interview stores
TAPPED_SHARE, HOURS_MISSING_SHARE = 0.5, 0.15


def repeated(cohort: Cohort, copies: int) -> Cohort:
    """Each person several times, with their weight shared out. The answers are a copy, free to be changed."""
    many = cohort[np.tile(np.arange(len(cohort)), copies)]
    many.weight[:] /= copies
    return many


def hide_answers(answers: Floats, random: np.random.Generator) -> None:
    """Blank whole kits and single answers, at random and so without regard to the outcome."""
    for names in EQUIPMENT.values():
        no_kit = random.random(len(answers)) < KIT_MISSING_SHARE
        for name in names:
            answers[no_kit | (random.random(len(answers)) < ANSWER_MISSING_SHARE), COLUMN[name]] = UNKNOWN


def add_tape_error(answers: Floats, random: np.random.Generator) -> None:
    """Half of the waists move to WHO's site, since a worker may have been taught either."""
    waist, male = answers[:, COLUMN["waist_cm"]], answers[:, COLUMN["sex"]] == 1
    site = np.where(male, WHO_SITE_LESS_CM["male"], WHO_SITE_LESS_CM["female"]) * random.integers(2, size=len(waist))
    waist += np.where(waist > 0, random.normal(-site, TAPE_ERROR_CM), 0)


def add_meter_error(answers: Floats, random: np.random.Generator) -> None:
    for name in (*FASTING, *RANDOM):
        glucose = answers[:, COLUMN[name]]
        glucose *= np.where(glucose > 0, random.normal(1, METER_ERROR_SHARE, len(glucose)), 1)


def add_finger_prick_excess(answers: Floats, random: np.random.Generator) -> None:
    nearness = np.interp(answers[:, COLUMN["hours_since_meal"]], (MEAL_PEAK_HOURS, MEAL_OVER_HOURS), (1, 0))
    excess = nearness * random.uniform(0, MOST_FINGER_PRICK_EXCESS, len(answers))
    for name in RANDOM:
        glucose = answers[:, COLUMN[name]]
        glucose *= np.where(glucose > 0, 1 + excess, 1)


def as_tapped(hours: Floats) -> Floats:
    return np.array(TAPPED_HOURS, np.float64)[np.digitize(hours, TAPS_CHANGE_AT_HOURS)]


def blur_hours(answers: Floats, random: np.random.Generator) -> None:
    hours = answers[:, COLUMN["hours_since_meal"]]
    hours[:] = np.where(random.random(len(hours)) < TAPPED_SHARE, as_tapped(hours), hours)
    hours[random.random(len(hours)) < HOURS_MISSING_SHARE] = UNKNOWN


def metered_copies(cohort: Cohort, random: np.random.Generator) -> Cohort:
    """Several glucometer readings of each person."""
    many = repeated(cohort, METER_READINGS)
    add_meter_error(many.answers, random)
    return many
