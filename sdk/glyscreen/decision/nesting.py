"""Reasons that a graver one already says. They stay among a result's codes, and are left out of its words."""

from collections.abc import Collection

_IN_DIABETES_CARE = ("unwell", "not_in_care", "pregnant", "low_glucose", "high_glucose", "high_hba1c")
_IN_PREGNANCY = ("diabetes_range", "raised_pressure", "unwell", "raised_result")
SAID_BY = {
    "raised_pressure": ("very_high_pressure", "pregnant_raised_pressure", "high_pressure", "pressure_still_raised"),
    "pressure_still_raised": ("very_high_pressure", "high_pressure"),
    "high_pressure": ("very_high_pressure",),
    "low_glucose": ("very_low_glucose", "still_low", "diagnosed_low_glucose", "child_low_glucose"),
    "diagnosed_low_glucose": ("very_low_glucose", "still_low"),
    "child_low_glucose": ("very_low_glucose",),
    "diagnosed_high_glucose": ("very_high_glucose", "unwell_high_glucose"),
    "diagnosed_unwell": ("unwell_high_glucose",),
    "diabetes_range": ("very_high_glucose", "pregnant_diabetes_range"),
    "pregnant_raised_result": ("pregnant_diabetes_range",),
    "child_raised_result": ("diabetes_range",),
    "intermediate_result": ("pregnant_raised_result", "child_raised_result"),
    "earlier_referral": ("earlier_urgent",),
    "already_diagnosed": ("still_low", *(f"diagnosed_{what}" for what in _IN_DIABETES_CARE)),
    "pregnant": ("diagnosed_pregnant", *(f"pregnant_{what}" for what in _IN_PREGNANCY)),
    "under_18": ("child_raised_result", "child_low_glucose"),
}


def worth_saying(reasons: Collection[str]) -> list[str]:
    return [code for code in reasons if not any(graver in reasons for graver in SAID_BY.get(code, ()))]
