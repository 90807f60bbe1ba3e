"""One record's effect on a person's needs. A history is this step, taken once for each record in order.

It is traced like the decision and printed to every target. It reads a model's reasons, and none of its weights.
"""

from collections.abc import Mapping
from functools import cache

from glyscreen.decision.blood import Blood
from glyscreen.decision.person import Person
from glyscreen.history import carry
from glyscreen.history.clock import UNDATED
from glyscreen.history.needs import DAYS_ALLOWED, LEAST_DAYS_TO_RECHECK, REFERRALS
from glyscreen.history.shown import most_pressing, shown
from glyscreen.history.state import (
    CLOSED,
    CORRECTABLE,
    State,
    Visit,
    decision_reasons,
    input_names,
    reasons,
    reasons_of_needs,
    traced_state,
)
from glyscreen.history.todays_reasons import pressure_day, todays_reasons
from glyscreen.model.program.graph import Program
from glyscreen.model.program.trace import Operand, Tracer, Value, any_of, named, select


def _met(state: State, met: Mapping[str, Value]) -> State:
    state = state.copy()
    for need, is_met in met.items():
        state[f"due.{need}"] = select(is_met, CLOSED, state[f"due.{need}"])
        state |= {f"why.{code}": state[f"why.{code}"] & ~is_met for code in reasons_of_needs()[need]}
    return state


def _due(need: str, visit: Visit) -> Operand:
    return select(visit.dated, visit.day + DAYS_ALLOWED[need], UNDATED) if need in DAYS_ALLOWED else UNDATED


def _opened(state: State, visit: Visit, opens: Mapping[str, Value], why: Mapping[str, Value]) -> State:
    """A need that is open already keeps its date."""
    state = state.copy()
    for need, is_opened in opens.items():
        due = state[f"due.{need}"]
        state[f"due.{need}"] = select(is_opened & due.equals(CLOSED), _due(need, visit), due)
        for code in reasons_of_needs()[need]:
            if code in why:
                state[f"why.{code}"] |= is_opened & why[code]
    return state


def _after_finding(state: State, visit: Visit, applies: Value) -> State:
    found = {finding: holds & applies for finding, holds in visit.found.items()}
    attended, diabetes = any_of(found.values()), found["diabetes"]
    closes = attended & visit.closes
    cleared = closes & (found["intermediate"] | found["no_diabetes"]) & ~diabetes
    judged = cleared | (closes & diabetes)
    met = dict.fromkeys((*REFERRALS, "pressure_recheck"), closes) | dict.fromkeys(("test", "glucose_recheck"), judged)
    state = _met(state, met | {"rescreen": closes & diabetes})
    state |= {name: select(closes, CLOSED, state[name]) for name in ("until.symptoms", "until.weight_loss", "low_day")}
    state["known.diagnosed_diabetes"] = select(diabetes, 1, select(cleared, 0, state["known.diagnosed_diabetes"]))
    state["confirmed"] = diabetes | (state["confirmed"] & ~cleared)
    state["attended"] |= attended
    rechecks = found["intermediate"] & ~state["confirmed"]
    return _opened(state, visit, {"glucose_recheck": rechecks}, {"intermediate_result": rechecks})


def _after_measuring(state: State, visit: Visit, person: Person, blood: Blood, test_due: Value) -> State:
    """Close what this visit's own readings meet."""
    has = {"pressure_recheck": person["sbp"].known & person["dbp"].known, "glucose_recheck": blood.tested}
    rechecked = {need: measured & visit.later & visit.dated for need, measured in has.items()}
    is_dated = {need: state[f"due.{need}"] > UNDATED for need in has}
    days_since_raised = visit.day - (state["due.glucose_recheck"] - DAYS_ALLOWED["glucose_recheck"])
    in_time = {
        "pressure_recheck": ~pressure_day(state).equals(visit.day),
        "glucose_recheck": days_since_raised >= LEAST_DAYS_TO_RECHECK,
    }
    met = {need: rechecked[need] & is_dated[need] & in_time[need] for need in has}
    state = _met(
        state, met | {"test": visit.later & blood.tested & ~test_due, "rescreen": visit.later & visit.screening}
    )
    # A recheck with no date cannot be shown to be in time, so its days are counted from the first dated one.
    for need in has:
        due = state[f"due.{need}"]
        state[f"due.{need}"] = select(rechecked[need] & due.equals(UNDATED), _due(need, visit), due)
    return state


def _corrections(state: State, visit: Visit, person: Person, is_invalid: Value) -> State:
    """`correct` is open for as long as any unusable answer has had no usable one after it."""
    state = state.copy()
    for code, groups in CORRECTABLE.items():
        for group in groups:
            is_met = visit.later & any_of(visit.given[name] & person[name].known for name in group)
            for name in group:
                state[f"unusable.{name}"] = (state[f"unusable.{name}"] & ~is_met) | (is_invalid & person.problems[name])
        state[f"why.{code}"] = any_of(state[f"unusable.{name}"] for group in groups for name in group)
    state["due.correct"] = select(any_of(state[f"why.{code}"] for code in CORRECTABLE), UNDATED, CLOSED)
    return state


def before_visit(state: State, visit: Visit) -> State:
    """A follow-up hears of a finding before it takes its readings. A screening's row gets its finding afterwards."""
    return _after_finding(state, visit, ~visit.screening)


@cache
def step_program() -> Program:
    """`answer.*` is what the model must decide on, and needs none of the `decided.*` inputs.

    `state.*` is the next state, and `opens.*` says which needs this record called for. For the other outputs, see
    `shown` and `most_pressing`.
    """
    tracer = Tracer(input_names())
    visit = Visit(tracer.inputs)
    before = before_visit(traced_state(tracer.inputs), visit)
    answers = carry.answers(before, visit)
    person = Person(answers)
    blood = Blood(person)
    today = todays_reasons(before, visit, person, blood)

    urgent, refer, invalid = (any_of(map(today.__getitem__, reasons(name))) for name in ("urgent", "refer", "invalid"))
    test_due = person.eligible & any_of(today[code] for code in decision_reasons()["test"])
    worth_rechecking = any_of(today[code] for code in reasons_of_needs()["glucose_recheck"])
    opens = {
        "clinic_today": urgent,
        "clinic": refer & ~urgent,
        "test": test_due | today["audit_selected"],
        "pressure_recheck": today["raised_pressure"],
        "glucose_recheck": worth_rechecking & ~person.diagnosed & ~test_due,
        "rescreen": visit.screening & person.adult & ~person.diagnosed,
    }
    is_invalid = invalid & ~(urgent | refer)
    state = _opened(_after_measuring(before, visit, person, blood, test_due), visit, opens, today)
    state = _corrections(state, visit, person, is_invalid) | carry.remembered(before, visit, answers, person)
    state["low_day"] = select(today["diagnosed_low_glucose"], visit.day, state["low_day"])
    state["screened"] |= person["age"].known & person["sex"].known
    state = _after_finding(state, visit, visit.screening)
    return tracer.program(
        {
            **named("answer", answers),
            **named("state", {**state, "started": 1}),
            **named("opens", opens | {"correct": is_invalid}),
            **most_pressing(state, tracer.inputs["today"]),
            **shown(state, visit, person, today, test_due),
        }
    )
