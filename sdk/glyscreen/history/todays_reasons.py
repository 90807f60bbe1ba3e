"""One visit's reasons: the decision's, what the worker was told, and those that only a history can give."""

from glyscreen.decision import rules
from glyscreen.decision.blood import Blood
from glyscreen.decision.person import Person
from glyscreen.history.clock import UNDATED
from glyscreen.history.needs import DAYS_ALLOWED
from glyscreen.history.state import ACTION_CODES, CLOSED, SEEN_TODAY, State, Visit, decision_reasons, reasons
from glyscreen.model.program.trace import Value, all_of, any_of
from glyscreen.result import Action

BY_RISK = ("missed_risk", "raised_risk", "random_needs_fasting", "future_risk")
ANSWERED_BY_DIAGNOSIS = ("possible_type_1", "diabetes_range", "unwell_unexplained", "missed_risk")


def pressure_day(state: State) -> Value:
    """When the pressure that awaits a recheck was taken. It is negative where that is not known."""
    return state["due.pressure_recheck"] - DAYS_ALLOWED["pressure_recheck"]


def _seen(state: State, visit: Visit) -> dict[str, Value]:
    """What the worker was shown about this visit itself. A record may give the action without its reasons."""
    seen = {code: visit.seen[code].equals(SEEN_TODAY) for code in reasons()}

    def is_unexplained(action: Action) -> Value:
        shown = visit.seen_action.equals(ACTION_CODES[action])
        shown = shown | visit.seen_test_due if action == Action.TEST else shown
        return shown & ~any_of(visit.seen[code] >= SEEN_TODAY for code in reasons(action))

    seen["earlier_urgent"] = is_unexplained(Action.URGENT)
    seen["earlier_referral"] = is_unexplained(Action.REFER) & ~state["confirmed"]
    seen["raised_risk"] |= is_unexplained(Action.TEST)
    return {code: holds & ~visit.stale for code, holds in seen.items()}


def _decided(state: State, visit: Visit, person: Person, blood: Blood) -> dict[str, Value]:
    """A referral that the worker saw stands. So does the verdict of their model, which may be an adapted one."""
    seen = _seen(state, visit)
    decided = {code: holds & visit.is_measured for code, holds in visit.decided.items()}

    has_fasting = person.risk_applies & blood.has("fasting_glucose")
    flags = rules.Flags(
        person.risk_applies, has_fasting, has_fasting, person.risk_applies & blood.has("random_glucose")
    )
    at_any_risk = rules.reasons_by_action(person, blood, flags)
    possible = {code: holds for group in at_any_risk.values() for code, holds in group.items()}
    same_facts = all_of(
        ~seen[code] | possible[code] if code in BY_RISK else (holds & seen[code]) | ~(holds | seen[code])
        for code, holds in decided.items()
    )
    # A device that lacked the earlier records worked out its risks without the answers that they carry.
    theirs_stands = (visit.seen_action >= 0) & ~visit.stale & ~seen["history_unseen"] & same_facts
    for code in BY_RISK:
        decided[code] = (decided[code] & ~theirs_stands) | (seen[code] & possible[code])

    for code in reasons("urgent", "refer"):
        stands = seen[code] & ~state["confirmed"] if code in ANSWERED_BY_DIAGNOSIS else seen[code]
        decided[code] = decided[code] | stands if code in decided else stands
    return decided | {code: visit.decided[code] for code in decision_reasons()["not_screened"]}


def todays_reasons(state: State, visit: Visit, person: Person, blood: Blood) -> dict[str, Value]:
    today = _decided(state, visit, person, blood)
    # Blood results do not carry, so the risk alone would ask for a test again at every follow-up.
    today["raised_risk"] &= visit.screening | ~(state["screened"] | state["attended"])
    today["audit_selected"] = visit.audit_selected & visit.screening & person.eligible & ~blood.tested

    low_day = state["low_day"]
    was_low_today = (low_day > CLOSED) & (low_day.equals(visit.day) | low_day.equals(UNDATED) | ~visit.dated)
    today["still_low"] |= today["diagnosed_low_glucose"] & was_low_today & ~visit.same_visit
    is_recheck = (state["due.pressure_recheck"] > CLOSED) & ~pressure_day(state).equals(visit.day) & ~visit.same_visit
    today["pressure_still_raised"] |= today["raised_pressure"] & is_recheck
    today["earlier_referral"] |= visit.sent_to_clinic & ~state["attended"]
    today["history_unseen"] = visit.unseen
    rescreen = state["due.rescreen"]
    today["rescreen_due"] = ~visit.screening & ~person.diagnosed & (rescreen > UNDATED) & (rescreen <= visit.day)
    return {code: today[code] for code in reasons()}
