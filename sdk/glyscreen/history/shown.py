"""What a worker is shown after a visit, and what a due list shows."""

from collections.abc import Mapping

from glyscreen.decision import rules
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.person import Person
from glyscreen.history.needs import DISTANT_NEEDS, NEEDS, NOTICE_DAYS
from glyscreen.history.state import ACTION_CODES, CLOSED, OWN_REASONS, State, Visit, decision_reasons, reasons_of_needs
from glyscreen.model.program.trace import Operand, Value, any_of, first_of, named, select
from glyscreen.result import Action


def _open_needs(state: State) -> dict[str, Value]:
    return {need: state[f"due.{need}"] > CLOSED for need in NEEDS}


def _first(needs: Mapping[str, Value]) -> Value:
    return first_of([(holds, code) for code, holds in enumerate(needs.values())], UNKNOWN)


def most_pressing(state: State, today: Value) -> dict[str, Operand]:
    """`need` is an index into NEEDS, or UNKNOWN. `listed` is the same, among those that a due list shows today."""
    is_open = _open_needs(state)
    near = {need: is_open[need] & (state[f"due.{need}"] <= today + NOTICE_DAYS) for need in DISTANT_NEEDS}
    return {"need": _first(is_open), "listed": _first(is_open | near)}


def shown(
    state: State, visit: Visit, person: Person, today: Mapping[str, Value], test_due: Value
) -> dict[str, Operand]:
    """A result, named as a model names its own. `earlier.<reason>` says that it only stands from an earlier visit.

    A first screening shows its own decision. Any other visit shows the most pressing open need, with today's reasons.
    """
    is_first = visit.screening & ~state["started"] & ~visit.unseen
    is_open = _open_needs(state)
    called_for = {name: any_of(today[code] for code in codes) for name, codes in decision_reasons().items()}
    for name in ("urgent", "refer"):
        called_for[name] |= any_of(today[code] for code in OWN_REASONS[name])
    own_action = first_of([(holds, ACTION_CODES[name]) for name, holds in called_for.items()], ACTION_CODES["routine"])
    by_need = [(is_open[need], ACTION_CODES[action]) for need, action in NEEDS.items() if action != Action.ROUTINE]
    otherwise = [(called_for["not_screened"], ACTION_CODES["not_screened"]), (visit.unseen, ACTION_CODES["advise"])]
    action = select(is_first, own_action, first_of([*by_need, *otherwise], ACTION_CODES["routine"]))
    chosen = {name: action.equals(code) for name, code in ACTION_CODES.items()}

    need = _first(is_open)
    own = {**today, "audit_selected": today["audit_selected"] & ~is_first}
    own["no_age_or_sex"] &= ~chosen["urgent"]
    earlier = {}
    for code in own:
        needs = [need.equals(index) for index, name in enumerate(NEEDS) if code in reasons_of_needs()[name]]
        if needs:
            earlier[code] = any_of(needs) & state[f"why.{code}"] & ~today[code]
    reason = {code: holds | earlier[code] if code in earlier else holds for code, holds in own.items()}
    problems = {
        name: holds | (chosen["invalid"] & state[f"unusable.{name}"]) if f"unusable.{name}" in state else holds
        for name, holds in person.problems.items()
    }
    test_due = (is_first & test_due) | (~is_first & is_open["test"])
    return {
        "action": action,
        "test_due": test_due,
        **named("reason", reason),
        **named("earlier", earlier),
        **named("problem", {name: it & (visit.is_measured | chosen["invalid"]) for name, it in problems.items()}),
        **named("first", rules.first_steps(person, today, chosen)),
        **named("advice", rules.advice(reason, chosen, test_due)),
    }
