"""What each person still needs.

Only a clinic's finding settles a referral: no later reading does, and no date alone. Where it is unclear whether
a finding came after a referral, the person stays on the list.
"""

from datetime import timedelta
from typing import NamedTuple

from glyscreen.columns.visits import is_follow_up
from glyscreen.history.records import CLINIC_OUTCOMES
from glyscreen.register.people import Person
from glyscreen.register.store import Visit
from glyscreen.register.visits import MILDNESS, believable_day, has_answers, mildness, recorded

NEEDS = {
    "urgent": "clinic today",
    "refer": "clinic within two weeks",
    "invalid": "correct the record",
    "test": "glucose test",
    "advise": "recheck",
}
CLINIC = ("urgent", "refer")
FINDINGS = frozenset(CLINIC_OUTCOMES) - {"did_not_attend"}
DAYS_ALLOWED = {"urgent": 0, "refer": 14, "advise": 365}  # as the actions' own wording promises
DAYS_FOR_RAISED_PRESSURE = 30


class Due(NamedTuple):
    """`action` is a key of NEEDS. `visit` is the one that raised the need."""

    person: Person
    action: str
    reasons: str
    visit: Visit

    @property
    def date(self) -> str:
        """Empty where the action sets no limit, or the visit has no believable date."""
        day = believable_day(self.visit) if self.action in DAYS_ALLOWED else None
        if day is None:
            return ""
        is_pressure = self.action == "advise" and "raised_pressure" in self.reasons.split()
        return str(day + timedelta(DAYS_FOR_RAISED_PRESSURE if is_pressure else DAYS_ALLOWED[self.action]))


def attended(visit: Visit) -> bool:
    return visit.get("clinic_outcome") in FINDINGS


def referrals(person: Person) -> dict[str, Due]:
    """By visit: the more serious of what the worker saw and what the rules say now, where that is a clinic."""
    found = {}
    for visit_id, visit in person.visits.items():
        now, seen = person.alone[visit_id], visit.get("seen_action", "")
        if seen in CLINIC and mildness(seen) <= mildness(now.action):
            found[visit_id] = Due(person, seen, visit.get("seen_reasons", ""), visit)
        elif now.action in CLINIC:
            found[visit_id] = Due(person, now.action, now.reasons, visit)
    # Thirst at one visit and a high reading at the next are urgent only together.
    action = person.now.action
    if action in CLINIC and all(mildness(action) < mildness(each.action) for each in found.values()):
        visit_id = [visit_id for visit_id, visit in person.visits.items() if has_answers(visit)][-1]
        found[visit_id] = Due(person, action, person.now.reasons, person.visits[visit_id])
    return found


def _day(visit: Visit) -> int:
    return day.toordinal() if (day := believable_day(visit)) else 0


def _in_order(*visits: Visit) -> bool:
    moments = list(filter(None, map(recorded, visits)))
    return moments == sorted(moments)


def settled_visits(person: Person, referred: dict[str, Due]) -> set[str]:
    """The visits that a clinic's finding has answered."""
    findings = {visit_id: visit for visit_id, visit in person.visits.items() if attended(visit)}
    if not findings:
        return set()
    settled = {earlier for finding in findings.values() for earlier in finding.get("follows", "").split()}
    # A form's finding does not say which visits it knew of, so the rest is inferred.
    unlinked = {visit_id: finding for visit_id, finding in findings.items() if "follows" not in finding}
    if not unlinked:
        return settled
    screenings = [visit for visit in person.visits.values() if not is_follow_up(visit)]
    first = screenings if len(screenings) == 1 else []  # the visit that gave out the code
    beside_finding = {
        visit_id: referred[visit_id].action
        for visit_id, finding in unlinked.items()
        if visit_id in referred and finding not in first
    }
    # A reading entered with a confirmed diagnosis is no new referral, unless it is urgent.
    settled |= {
        visit_id
        for visit_id, action in beside_finding.items()
        if action == "refer" and unlinked[visit_id]["clinic_outcome"] == "diabetes"
    }
    one_each = len(unlinked) >= len(referred.keys() - settled)
    for visit_id, visit in person.visits.items():
        if beside_finding.get(visit_id) == "urgent":
            continue
        later = [finding for finding_id, finding in unlinked.items() if finding_id not in visit.get("follows", "")]
        if visit in first:  # only two believable dates can put a finding before the code was given out
            is_answered = any(not 0 < _day(finding) < _day(visit) for finding in later)
        else:
            is_answered = any(_in_order(*first, visit, finding) for finding in later)
            is_answered &= one_each or visit_id not in referred
        if is_answered:
            settled.add(visit_id)
    return settled


def need(person: Person) -> Due | None:
    referred = referrals(person)
    settled = settled_visits(person, referred)
    waiting = [referral for visit_id, referral in referred.items() if visit_id not in settled]
    if waiting:
        return min(waiting, key=lambda referral: mildness(referral.action))
    unsettled = [
        visit_id
        for visit_id, visit in person.visits.items()
        if visit_id not in settled and ("seen_action" in visit or has_answers(visit))
    ]
    findings = list(filter(attended, person.visits.values()))
    if unsettled and (due := _need_at_home(person, unsettled[-1])):
        return due
    if findings and findings[-1]["clinic_outcome"] == "intermediate":
        return Due(person, "advise", "intermediate_result", findings[-1])
    return None


def _need_at_home(person: Person, latest_id: str) -> Due | None:
    """What the worker last saw stands, since their model may be an adapted one, unless other visits add to it."""
    latest = person.visits[latest_id]
    now = person.alone[latest_id] if person.now.action in CLINIC else person.now  # a clinic has seen the rest
    action, reasons = now.action, now.reasons
    is_whole = latest.get("seen_action") in MILDNESS and "no_age_or_sex" not in latest.get("seen_reasons", "")
    adds = len(person.visits) > 1 and action != "test" and mildness(action) < mildness(latest.get("seen_action"))
    if is_whole and not adds:
        action, reasons = latest["seen_action"], latest.get("seen_reasons", "")
    if action != "invalid" and not person.now.tested:
        for visit in person.visits.values():
            if visit.get("seen_test_due") == "yes":
                return Due(person, "test", visit.get("seen_reasons", ""), visit)
            if visit.get("audit_selected") == "yes":
                return Due(person, "test", "audit_selected", visit)
    return Due(person, action, reasons, latest) if action in NEEDS and action not in CLINIC else None
