"""The screening model's fields, in the order of its input. New ones go last, so older models take the first few."""

from glyscreen.decision.coding import Field

HISTORY = ("hypertension_told", "bp_medication", "family_history", "gestational_diabetes", "high_glucose_told")
HABITS = ("physically_active", "smoker")
SAFETY = ("pregnant", "diagnosed_diabetes", "in_diabetes_care", "symptoms", "weight_loss", "ketones", "danger_signs")
GLUCOSE_TESTS = ("fasting_glucose", "random_glucose", "ogtt_2h")

# Body and pressure ranges follow WHO STEPS data cleaning, widened where a real patient can lie outside it.
# Height stops lower than theirs, since 265 typed for 165 makes a heavy person lean. Glucose spans what meters display.
FIELDS = (
    Field("age", "number", 0, 120, "years"),
    Field("sex", "choice", choices=("female", "male")),
    Field("height_cm", "number", 100, 230, "cm"),
    Field("weight_kg", "number", 20, 350, "kg"),
    Field("waist_cm", "number", 30, 200, "cm"),
    Field("bmi", "number", 12, 90, "kg/m2"),
    Field("sbp", "number", 40, 300, "mmHg"),
    Field("dbp", "number", 20, 200, "mmHg"),
    Field("pulse", "number", 30, 220, "/min"),
    *(Field(name, "yes_no") for name in (*HISTORY, *HABITS, *SAFETY)),
    *(
        field
        for test in GLUCOSE_TESTS
        for field in (
            Field(f"{test}_mmol", "glucose", 0.6, 55, "mmol/L"),
            Field(f"{test}_mgdl", "glucose", 10, 1000, "mg/dL"),
        )
    ),
    Field("hba1c_pct", "number", 3, 20, "%"),
    Field("hba1c_mmolmol", "number", 21, 195, "mmol/mol"),
    Field("hours_since_meal", "number", 0, 72, "hours"),
)
FIELD = {field.name: field for field in FIELDS}
BLOOD = tuple(name for name in FIELD if name.startswith((*GLUCOSE_TESTS, "hba1c")))
# Answers that hold only for the day of their visit.
PASSING = (*BLOOD, "hours_since_meal", "sbp", "dbp", "pulse", "symptoms", "weight_loss", "ketones", "danger_signs")
