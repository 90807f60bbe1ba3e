"""Join the visits made under one participant code. A visit is a mapping of field and record names to text.

Device clocks are often wrong, so nothing that bears on safety depends on which visit came last.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from glyscreen.columns.cells import CACHED_TEXTS, encoder, number_text, usable_value
from glyscreen.columns.dates import possible_dates
from glyscreen.decision import rules
from glyscreen.decision.answers import fold, is_absent
from glyscreen.decision.blood import DIABETES_RANGE, Glucose
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.history.codes import read_code
from glyscreen.history.records import CLINIC_OUTCOMES, SEEN

Visit = Mapping[str, str]

MOST_VISITS = 50  # more different visits than this under one code make it a placeholder, such as 0
SAME_HEIGHT_CM = 5
SAME_AGE_YEARS, LONGEST_GAP_YEARS = 1, 5
_is_absent = lru_cache(maxsize=CACHED_TEXTS)(is_absent)
CHANGING = ("pregnant", "in_diabetes_care")  # safety answers that are true for a time, then rightly change
_VITALS = ("sbp", "dbp", "pulse")
_CAUTIOUS_ANSWER = {**dict.fromkeys(SAFETY, 1.0), "in_diabetes_care": 0.0}
_PREFERRED = {"consent": ("no", "yes"), "audit_selected": ("yes", "no"), "clinic_outcome": CLINIC_OUTCOMES}


def code_key(code: str) -> str:
    """What two spellings of one participant code have in common."""
    return read_code(code) or fold(code)


def is_follow_up(visit: Visit) -> bool:
    if visit.get("visit") in ("screening", "follow_up"):
        return visit["visit"] == "follow_up"
    return _is_absent(visit.get("age")) and _is_absent(visit.get("sex"))


@lru_cache(maxsize=4 * CACHED_TEXTS)
def _usable(name: str, text: str) -> float | None:
    return usable_value(FIELD[name], text)


def _value(visit: Visit, name: str) -> float | None:
    return _usable(name, visit[name]) if name in visit else None


def _differ(one: Visit, other: Visit) -> bool:
    """Whether two visits cannot be of one person."""
    days = [min(possible_dates(visit.get("recorded_at", "")), default=None) for visit in (one, other)]
    years = abs((days[0] - days[1]).days) / 365 if days[0] and days[1] else 0
    age_gap = SAME_AGE_YEARS + (years if years <= LONGEST_GAP_YEARS else 0)
    is_ours = read_code(one.get("participant_code", "")) is not None
    if is_ours and (is_follow_up(one) or is_follow_up(other)):
        age_gap = max(age_gap, LONGEST_GAP_YEARS)  # the code on the card was checked, and many ages are estimates
    allowed = {"sex": 0, "age": age_gap, "height_cm": SAME_HEIGHT_CM}
    for name, gap in allowed.items():
        first, second = _value(one, name), _value(other, name)
        if first is not None and second is not None and abs(first - second) > gap:
            return True
    # Our codes are random, but a survey's own numbers often start again in each village or household.
    places = [(fold(one.get(name, "")), fold(other.get(name, ""))) for name in ("village", "household")]
    return any(a and b and a != b for a, b in places) and not is_ours


def _order(visit: Visit) -> tuple[bool, str, list[tuple[str, str]]]:
    """Screenings before follow-ups. The content breaks ties, so the order of arrival never counts."""
    return is_follow_up(visit), visit.get("recorded_at", ""), sorted(item for item in visit.items() if item[1])


def split_people(visits: Sequence[Visit]) -> list[list[int]]:
    """The positions of each person's visits, among those that share a code.

    Nearly always there is one person. A follow-up that could be of several, or of none of them, stands alone.
    """
    copies: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for (_, _, content), position in sorted((_order(visit), position) for position, visit in enumerate(visits)):
        copies.setdefault(tuple(content), []).append(position)
    if len(copies) > MOST_VISITS:
        return [[position] for position in range(len(visits))]
    people: list[list[list[int]]] = []
    alone = []
    for same in copies.values():
        visit = visits[same[0]]
        fitting = [person for person in people if not any(_differ(visit, visits[known[0]]) for known in person)]
        if len(fitting) == 1:
            fitting[0].append(same)
        elif fitting or (people and is_follow_up(visit)):
            alone.append(same)
        else:
            people.append([same])
    return sorted([*(sorted(position for same in person for position in same) for person in people), *alone])


class _Reading(NamedTuple):
    side: str  # "low", "other" or "unusable"
    distance: float  # the greater, the more concerning on its side
    name: str
    text: str


def _reading(name: str, text: str) -> _Reading:
    test, _, unit = name.rpartition("_")
    value, cuts = _usable(name, text), DIABETES_RANGE[test]
    if value is None:
        return _Reading("unusable", 0, name, text)
    if isinstance(cuts, Glucose) and value < getattr(rules.LOW_GLUCOSE, unit):
        return _Reading("low", -value / getattr(rules.VERY_LOW_GLUCOSE, unit), name, text)
    return _Reading("other", value / getattr(cuts, unit), name, text)


def _concern(reading: _Reading) -> tuple[bool, bool, bool, bool, float]:
    very_low = reading.side == "low" and reading.distance > -1
    return very_low, reading.distance >= 1, reading.side == "unusable", reading.side == "low", reading.distance


def _in_other_unit(reading: _Reading, name: str) -> str:
    value = _usable(reading.name, reading.text)
    if value is None or name == reading.name:
        return reading.text
    ratio = rules.VERY_LOW_GLUCOSE.mgdl / rules.VERY_LOW_GLUCOSE.mmol  # keeps a reading on its side of that cut-off
    return number_text(max(round(value * ratio if name.endswith("mgdl") else value / ratio, 3), FIELD[name].low))


def _merge_test(names: Sequence[str], visits: Sequence[Visit]) -> dict[str, str]:
    """One test's highest reading. Its field for the other unit takes a low or unusable one, so that both count."""
    readings = sorted(_reading(name, visit[name]) for visit in visits for name in names if name in visit)
    worst = {reading.side: reading for reading in readings}
    if len(worst) < 2:
        return {reading.name: reading.text for reading in readings}
    kept, second, *_ = (worst[side] for side in ("other", "low", "unusable") if side in worst)
    spare = next(name for name in names if name != kept.name)
    return {kept.name: kept.text, spare: _in_other_unit(second, spare)}


def _vitals_concern(visit: Visit) -> tuple[bool, ...]:
    sbp, dbp, pulse = (encoder(FIELD[name])(visit.get(name, "")) for name in _VITALS)
    upper, lower = _value(visit, "sbp") or 0, _value(visit, "dbp") or 0
    swapped = 0 < upper < lower
    crisis = rules.VERY_HIGH_PRESSURE[0] <= dbp <= FIELD["sbp"].high or upper >= rules.VERY_HIGH_PRESSURE[0]
    shock = 0 < upper < rules.SHOCK_SBP_MMHG and rules.SHOCK_PULSE_PER_MIN <= pulse <= FIELD["pulse"].high
    grades = (rules.VERY_HIGH_PRESSURE, rules.HIGH_PRESSURE, rules.RAISED_PRESSURE)
    very_high, high, raised = (not swapped and (upper >= grade[0] or lower >= grade[1]) for grade in grades)
    unusable = swapped or any(name in visit and _value(visit, name) is None for name in ("sbp", "dbp"))
    return crisis or very_high or (shock and not swapped), high, raised, unusable, sbp > 0


def _answer_concern(name: str, text: str) -> tuple[object, ...]:
    if name in BLOOD:
        return _concern(_reading(name, text))
    value = _usable(name, text)
    return (value == _CAUTIOUS_ANSWER[name], value is None) if name in SAFETY else (value is not None,)


def choose_answer(name: str, *texts: str) -> str:
    """Of several answers for one field: the most concerning if it bears on safety, else the last usable one."""
    given = [text for text in texts if not _is_absent(text)]
    if name not in FIELD or len(given) < 2:
        return next(iter(given), "")
    return max(reversed(given), key=partial(_answer_concern, name), default="")


def _answers(visits: Sequence[Visit]) -> list[dict[str, str]]:
    """Each visit's answers, without blanks, and without a screening's that a follow-up has corrected or outdated."""
    corrected = {
        name: visit.get("recorded_at", "")
        for visit in filter(is_follow_up, visits)
        for name in visit
        if name in FIELD and _value(visit, name) is not None
    }

    def stands(visit: Visit, name: str) -> bool:
        if is_follow_up(visit) or name not in corrected:
            return True
        outdated = name in CHANGING and corrected[name] > visit.get("recorded_at", "")
        return _value(visit, name) is not None and not outdated

    return [
        {name: text for name, text in visit.items() if name in FIELD and not _is_absent(text) and stands(visit, name)}
        for visit in visits
    ]


def merge_visits(visits: Sequence[Visit]) -> dict[str, str]:
    """One person's visits as one record, the same in whatever order they come. See `split_people` first.

    A blank never erases an answer. Blood results, pressures and safety answers keep the most concerning, and other
    answers the latest. The remaining columns are the first screening's, except that a refusal of consent stands and
    a clinic's finding outranks a missed appointment.
    """
    ordered = [{name: text for name, text in visit.items() if text.strip()} for visit in sorted(visits, key=_order)]
    merged = {name: "" for visit in visits for name in visit}
    for visit in reversed(ordered):
        merged |= visit
    decided = next((visit for visit in ordered if "seen_action" in visit), merged)
    merged |= {name: decided.get(name, "") for name in SEEN if name in merged}
    for name, preferred in _PREFERRED.items():
        if best := next((text for text in preferred for visit in ordered if visit.get(name) == text), None):
            merged[name] = best

    answers = _answers(ordered)
    for name in {name for visit in answers for name in visit}:
        merged[name] = (
            "" if name in BLOOD else choose_answer(name, *(visit[name] for visit in answers if name in visit))
        )
    for test, cuts in DIABETES_RANGE.items():
        merged |= _merge_test([f"{test}_{unit}" for unit in cuts._fields], answers)
    vitals = max(reversed(answers), key=_vitals_concern)
    merged |= {name: vitals[name] for name in _VITALS if name in vitals}
    if 0 < (_value(merged, "sbp") or 0) < (_value(merged, "dbp") or 0):  # halves from two visits must not look swapped
        merged |= {name: vitals.get(name, "") for name in ("sbp", "dbp")}
    # A result from before the diagnosis is still what this screening found.
    if _found_before_diagnosis(answers):
        merged["diagnosed_diabetes"] = "no"
    return merged


def _found_before_diagnosis(answers: Sequence[Visit]) -> bool:
    diagnosed = [_value(visit, "diagnosed_diabetes") for visit in answers]
    if not (0 in diagnosed and 1 in diagnosed):
        return False
    earlier = [visit for visit, answer in zip(answers, diagnosed, strict=True) if answer != 1]
    return any(_reading(name, visit[name]).distance >= 1 for visit in earlier for name in BLOOD if name in visit)
