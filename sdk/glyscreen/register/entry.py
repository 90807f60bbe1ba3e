"""Enter a visit on this device: a screening, a follow-up or a clinic's finding."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from glyscreen.columns.visits import CHANGING, code_key, is_follow_up, split_people
from glyscreen.decision.answers import is_absent
from glyscreen.decision.fields import FIELD, PASSING
from glyscreen.errors import GlyscreenError
from glyscreen.history.codes import new_code, read_code
from glyscreen.interview.questions import draw_for_audit
from glyscreen.register.due import referrals, settled_visits
from glyscreen.register.people import Person, Visits, assess, joined, sharers
from glyscreen.register.store import Register, Visit, open_register
from glyscreen.register.visits import as_row, coded, is_refusal, result_cells
from glyscreen.screener import Screener


def lookup(register: Register, typed: str) -> dict[str, Visits]:
    """The people that a typed code can mean, by `Person.code`."""
    if visits := register.visits(code_key(typed)):
        return sharers(visits)
    shared = register.visits(code_key(typed.rpartition("/")[0]))
    people = sharers(shared) if shared else {}
    return {code: own for code, own in people.items() if code_key(code) == code_key(typed)}


def find(register: Register, typed: str) -> Visits:
    """The visits of the one person with this code, or none if it is a valid code from another device."""
    people = lookup(register, typed)
    if len(people) > 1:
        raise GlyscreenError(f"different people share the code {typed}. Give one of: {', '.join(people)}.")
    if register.is_forgotten(code_key(typed)):
        raise GlyscreenError(f"{typed} was erased, and nothing more is saved under it. Screen them under a new code.")
    if not people and read_code(typed) is None:
        raise GlyscreenError(f"{typed!r} is not a valid code, nor one in the register. Check each digit.")
    return next(iter(people.values()), {})


def _add(register: Register, code: str, earlier: Visits, cells: Mapping[str, str | None]) -> str:
    code = next(iter(earlier.values()))["participant_code"] if earlier else code_key(code)
    # A stray byte from a terminal in another encoding would make every later export fail.
    typed = {name: (text or "").strip().encode(errors="replace").decode() for name, text in cells.items()}
    visit = {name: text for name, text in typed.items() if text} | {
        "participant_code": code,
        "recorded_at": datetime.now().astimezone().isoformat(timespec="seconds"),
        "device": register.device,
        **({"follows": " ".join(sorted(earlier))} if earlier else {}),
    }
    if register.add([as_row(visit)]).forgotten:
        raise GlyscreenError(f"not saved, because {code} has just been erased.")
    return code


def save_outcome(register: Register, code: str, outcome: str, worker: str | None = None) -> bool:
    """Whether the person's screening is in this register. If not, it may still come with a merge or an import."""
    earlier = find(register, code)
    _add(register, code, earlier, {"visit": "follow_up", "clinic_outcome": outcome, "worker": worker})
    return bool(earlier)


def _carried(person: Person) -> list[Visit]:
    """The earlier answers that still count: all but the day's readings of a visit that a clinic has answered."""
    settled = settled_visits(person, referrals(person))
    carried = [
        {name: text for name, text in visit.items() if key not in settled or name not in PASSING}
        for key, visit in person.visits.items()
    ]
    if any(visit.get("clinic_outcome") == "diabetes" for visit in carried):
        carried = [visit | {"diagnosed_diabetes": "yes"} for visit in carried]
    return carried


class Entry:
    """A visit about to be entered. Its code is checked at once, before any questions are asked."""

    def __init__(self, screener: Screener, path: Path | None = None, code: str | None = None) -> None:
        self._screener, self._path, self._code = screener, path, code
        self._earlier: Visits = {}
        if code is not None:
            with open_register(path, create=True) as register:
                self._earlier = find(register, code)

    def with_earlier(self, given: Mapping[str, str]) -> dict[str, str]:
        """What to screen: these answers, with what the person's earlier visits add."""
        if not self._earlier:
            return dict(given)
        person = next(assess([self._earlier], self._screener))
        today = {"visit": "follow_up", "recorded_at": datetime.now().isoformat(), **given}
        if len(split_people([person.joined, today])) > 1:
            raise GlyscreenError(
                f"not saved: the age, sex or height is not that of {self._code}. Check the code, or leave them out."
            )
        latest = today | {"recorded_at": "9999"}  # whatever the clocks say
        answers = {name: text for name, text in joined([*_carried(person), latest]).items() if name in FIELD}
        return answers | {name: given[name] for name in CHANGING if not is_absent(given.get(name))}

    def save(
        self, given: Mapping[str, str], details: Mapping[str, str | None], sampling: Mapping[str, str] | None = None
    ) -> dict[str, str]:
        """Gives the person's code and audit draw. `sampling` is that draw, if an interview has made it already."""
        if is_refusal(details.get("consent")):
            erase = " To erase their earlier visits, use: glyscreen register forget" if self._earlier else ""
            raise GlyscreenError(f"not saved, because the person has not consented.{erase}")
        answers = self.with_earlier(given)
        # A code from another device, with no age or sex, is a follow-up too.
        is_new = not self._earlier and (self._code is None or not is_follow_up(given))
        drawn = (sampling or draw_for_audit(self._screener, answers)) if is_new else {}
        result = result_cells(self._screener, coded([answers]))[0]
        cells = {**details, **given, **drawn, **result, "visit": "screening" if is_new else "follow_up"}
        with open_register(self._path, create=True) as register:
            return {"participant_code": _add(register, self._code or new_code(), self._earlier, cells), **drawn}
