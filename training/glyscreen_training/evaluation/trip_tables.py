"""The model card's tables on return trips, from the figures that training wrote into the model file."""

from collections.abc import Iterator, Mapping
from typing import Any

from glyscreen.text_table import FigureTable

SETS = {"cross_validation": "2005-2016, held out", "nhanes_2017_2020": "2017-2020"}
EARLIER_SCALE = {"nhanes_2017_2020_earlier_scale": "2017-2020, earlier analyser's scale"}


def trip_tables(card: Mapping[str, Any]) -> Iterator[FigureTable]:
    """`card` is that of `random_risk`. An older model has none, and gets no tables."""
    if not card:
        return
    trips = {label: card[name]["trips"] for name, label in (SETS | EARLIER_SCALE).items()}
    yield FigureTable(
        ["NHANES", "Sent back", "Cases missed", "Sent back, missing as many", "Missed, sending back as many"],
        [
            [
                label,
                *_pairs(each["groups"]["everyone"]),
                f"{each['sent_back_missing_as_many']:.1%}",
                f"{each['missed_sending_as_many']:.1f}",
            ]
            for label, each in trips.items()
        ],
        "Each pair is the fixed rule, then the model, if everyone gets a strip. Counts are means of ten meter errors. "
        "The last two columns move the threshold to match the fixed rule on those people, so flatter the model.",
    )
    by_group = [trips[label]["groups"] for label in SETS.values()]
    yield FigureTable(
        ["", *(column for label in SETS.values() for column in (f"Cases, {label}", "Sent back", "Missed"))],
        [
            [
                group.capitalize(),
                *(cell for each in by_group for cell in (str(each[group]["cases"]), *_pairs(each[group]))),
            ]
            for group in by_group[0]
            if group != "everyone"
        ],
        f"Held out, the AUC is {card['hours']['tapped']['auc']:.3f} with the hours as the interview takes them, "
        f"and {card['hours']['unknown']['auc']:.3f} without them.",
    )
    yield _young_and_lean(card["cross_validation"]["trips"]["young_and_lean_at_threefold_odds"])


def _pairs(group: Mapping[str, Any]) -> list[str]:
    styles = {"sent_back": ".1%", "missed": ".1f"}
    return [f"{group[name]['fixed_rule']:{style}} → {group[name]['model']:{style}}" for name, style in styles.items()]


def _young_and_lean(figures: Mapping[str, Any]) -> FigureTable:
    labels = {"fixed_rule": "Fixed rule", "model": "Model", "adapted": "Model, adapted to those odds"}
    return FigureTable(
        ["Under 40, BMI under 25", "Sent back", f"Missed, of {figures['cases_per_1000']} cases in 1,000"],
        [
            [label, f"{figures['sent_back'][rule]:.1%}", f"{figures['missed_per_1000'][rule]:.1f}"]
            for rule, label in labels.items()
        ],
        "If young, lean people's true odds are three times the model's, in the held-out cycles. These cases are "
        "expected, not counted, and the readings are those of Americans, which are seldom raised.",
    )
