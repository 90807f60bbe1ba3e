"""Which answers carry from one visit to the next. Blood results and pressures never do: they live on as needs."""

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.decision.person import BODY, Person, within
from glyscreen.history.clock import UNDATED
from glyscreen.history.state import CARRIED_DAYS, CLOSED, LASTING, State, Visit
from glyscreen.model.program.trace import Value, maximum, minimum, select

YEAR_DAYS = 365.25


def _still_holds(state: State, visit: Visit, name: str) -> Value:
    until = state[f"until.{name}"]
    return until.equals(UNDATED) | ((until > UNDATED) & (visit.day <= until))


def carried(state: State, visit: Visit) -> dict[str, Value]:
    """What the earlier records say of the person on the day of this visit."""
    known = {name: state[f"known.{name}"] for name in LASTING}
    years = select(state["age_day"] > UNDATED, maximum(visit.day - state["age_day"], 0) / YEAR_DAYS, 0)
    known["age"] = select(known["age"] >= 0, minimum(known["age"] + years, FIELD["age"].high), UNKNOWN)
    return known | {name: select(_still_holds(state, visit, name), 1, UNKNOWN) for name in CARRIED_DAYS}


def answers(state: State, visit: Visit) -> dict[str, Value]:
    """What the visit is decided on."""
    earlier = carried(state, visit)
    # Height and weight outrank a BMI, so an old weight would hide today's.
    earlier["weight_kg"] = select(visit.given["bmi"], UNKNOWN, earlier["weight_kg"])
    both = visit.answers | {name: select(visit.given[name], visit.answers[name], old) for name, old in earlier.items()}
    # Thirst that has eased still counts beside a high reading, and only a clinic undoes a clinic's diagnosis.
    for name in ("symptoms", "weight_loss"):
        both[name] = select(earlier[name].equals(1), 1, both[name])
    both["diagnosed_diabetes"] = select(state["confirmed"], 1, both["diagnosed_diabetes"])
    return both


def remembered(state: State, visit: Visit, both: dict[str, Value], person: Person) -> State:
    """The carried part of the next state. `both` is `answers`, and `person` its checked form."""
    usable = {name: person[name].known for name in LASTING}
    usable["bmi"] = within(both["bmi"], FIELD["bmi"].low, FIELD["bmi"].high)
    usable["age"] &= visit.given["age"]
    usable["weight_kg"] |= both["weight_kg"].equals(UNKNOWN)
    changes = {f"known.{name}": select(usable[name], both[name], state[f"known.{name}"]) for name in LASTING}
    for name in BODY:  # a child outgrows them
        changes[f"known.{name}"] = select(person.child, UNKNOWN, changes[f"known.{name}"])
    # Whatever has no date is counted from the next visit that has one.
    changes["age_day"] = select(usable["age"] | state["age_day"].equals(UNDATED), visit.day, state["age_day"])
    for name, days in CARRIED_DAYS.items():
        until = state[f"until.{name}"]
        starts = visit.answers[name].equals(1) | until.equals(UNDATED)
        changes[f"until.{name}"] = select(starts, select(visit.dated, visit.day + days, UNDATED), until)
    ended = visit.answers["pregnant"].equals(0) & visit.later
    changes["until.pregnant"] = select(ended, CLOSED, changes["until.pregnant"])
    return changes
