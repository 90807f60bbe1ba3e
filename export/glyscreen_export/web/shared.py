"""What the app takes from the SDK besides the program, so that none of it is typed a second time."""

from glyscreen.decision.fields import BLOOD, HABITS, HISTORY, PASSING
from glyscreen.decision.person import BODY
from glyscreen.files.quoting import FORMULA_SIGNS
from glyscreen.history import codes, records
from glyscreen.interview.questions import AFTER_GLUCOSE, CROSS_CHECKS, REQUIRED, questions
from glyscreen.interview.terminal import GLUCOSE_UNITS, PRESSURE
from glyscreen.model import Model
from glyscreen.register import due
from glyscreen_export.javascript.generate import constants

LATER_SECTIONS = {"history": (*HISTORY, *HABITS), "body": BODY, "pressure": PRESSURE, "ketones": AFTER_GLUCOSE}


def shared_module(model: Model) -> str:
    asked = questions(model)
    later = {section: [name for name in asked if name in names] for section, names in LATER_SECTIONS.items()}
    first = [name for name in asked if not any(name in names for names in later.values())]
    return constants(
        SECTIONS={"person": first, **later},
        BLOOD=BLOOD,
        PASSING=PASSING,
        REQUIRED=REQUIRED,
        CROSS_CHECKS=CROSS_CHECKS,
        GLUCOSE_UNITS=GLUCOSE_UNITS,
        RECORD_COLUMNS=records.RECORD_COLUMNS,
        CLINIC_OUTCOMES=records.CLINIC_OUTCOMES,
        DAMM_TABLE=codes.DAMM_TABLE,
        CODE_DIGITS=codes.CODE_DIGITS,
        GROUP_DIGITS=codes.GROUP_DIGITS,
        FORMULA_SIGNS=FORMULA_SIGNS,
        CLINIC_ACTIONS=due.CLINIC,
        DAYS_ALLOWED=due.DAYS_ALLOWED,
        DAYS_FOR_RAISED_PRESSURE=due.DAYS_FOR_RAISED_PRESSURE,
    )
