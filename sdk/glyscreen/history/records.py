"""The columns that the form, the web app and the register keep beside a person's answers. They hold no name."""

IDENTITY = ("participant_code", "consent", "worker", "village", "household")
# `visit` is one of VISITS. `recorded_at` is ISO 8601 by the device's own clock, which may be wrong.
VISIT = ("visit", "recorded_at", "device", "clinic_outcome")
# The decision that the worker saw, named apart from batch's own output so that both can stand in one row.
SEEN = ("seen_action", "seen_risk", "seen_test_due", "seen_reasons", "seen_model")
# The chance (0 to 1) that this person was picked for a blood test, and whether the audit draw picked them (yes / no).
SAMPLING = ("selection_chance", "audit_selected")
RECORD_COLUMNS = (*IDENTITY, *VISIT, *SEEN, *SAMPLING)

VISITS = ("screening", "follow_up")
CLINIC_OUTCOMES = ("diabetes", "intermediate", "no_diabetes", "other", "did_not_attend")
