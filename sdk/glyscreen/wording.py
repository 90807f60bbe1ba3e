"""Put a result into a few plain lines: what to do first, the action, why, and what to tell the person."""

from collections.abc import Sequence

from glyscreen.decision.nesting import worth_saying
from glyscreen.history.needs import Need
from glyscreen.languages import Language, load_language
from glyscreen.model import Model
from glyscreen.result import OPEN_ACTIONS, Action, Result


def describe(result: Result, model: Model | None = None, language: Language | None = None) -> list[str]:
    """The risk is a percentage only if `model` is calibrated to the local population; otherwise it is a band."""
    if result.action is None:
        return _describe_prediction(result)
    say = language or load_language()

    def section(heading: str, group: str, codes: Sequence[str]) -> list[str]:
        return [f"{say(heading)}:", *(f"  - {say(f'{group}.{code}')}" for code in codes)] if codes else []

    lines = section("heading.first", "first", result.first_steps)
    lines.append(headline(result.action, say))
    lines += section("heading.why", "reason", worth_saying(result.reasons)) or [
        f"{say('heading.why')}: {say('no_reason')}"
    ]
    lines += section("heading.problems", "question", result.problems)
    lines += section("heading.advice", "advice", result.advice)
    if result.band and result.risk is not None and result.action in OPEN_ACTIONS:
        percent = f" ({result.risk:.1%})" if model and model.settings["locally_calibrated"] else ""
        lines.append(f"{say('heading.risk')}: {say(f'band.{result.band}')}{percent}")
        if factors := ", ".join(say(f"factor.{name}") for name in result.risk_factors):
            lines.append(f"{say('heading.factors')}: {factors}")
    if result.next_measurement:
        lines.append(f"{say('heading.next')}: {say(f'measurement.{result.next_measurement}')}")
    if say.machine_translated:
        lines.append(f"({say('machine_translated')})")
    return lines


def describe_need(need: Need, say: Language, is_next: bool = True) -> str:
    words = ", ".join([say(f"need.{need.name}"), *([say("app.due_by", date=need.due_by)] if need.due_by else [])])
    return f"{say('heading.need')}: {words}" if is_next else words


def headline(action: Action, say: Language) -> str:
    words = say(f"action.{action}")
    return f"{action.upper().replace('_', ' ')}: {words}" if say.code == "en" else words.upper()


def _describe_prediction(result: Result) -> list[str]:
    return [
        "Research model: not for screening anyone.",
        f"Prediction: {result.prediction}",
        *(f"  {name}: {chance:.1%}" for name, chance in (result.probabilities or {}).items()),
        *([f"Could not be used: {', '.join(result.problems)}"] if result.problems else []),
    ]
