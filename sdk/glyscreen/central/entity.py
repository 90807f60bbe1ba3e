"""A person as an entity, which the form and the office both write. Servers and phones keep it, so it only grows.

`state` is the step's state by name, such as `;due.clinic=20528;why.diabetes_range;started;`, without whatever is as in
the first state. `records` has the ids of the records behind it. The other properties are for the due list.
"""

import hashlib
from collections.abc import Mapping
from functools import cache, reduce

from glyscreen.history.clock import UNDATED
from glyscreen.history.needs import DISTANT_NEEDS, NEEDS, NOTICE_DAYS
from glyscreen.history.shown import most_pressing
from glyscreen.history.state import CLOSED, first_state, traced_state
from glyscreen.model.program.graph import Program
from glyscreen.model.program.trace import Tracer, first_of, maximum, minimum, select
from glyscreen.programme import CONTACT_COLUMNS

END = ";"
UNSEEN = "unseen"  # a flag beside the step's own: some of the person's records are missing
WHERE = ("worker", "village", "household")
NEVER = 10**6  # as a day
LABEL_GAP = " · "


def list_name(form_id: str) -> str:
    return f"{form_id}_people"


def id_start(form_id: str) -> str:
    """An entity's id must look like a version 4 UUID. Ours is this, followed by the twelve digits of the code."""
    digits = hashlib.sha256(form_id.encode()).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-8{digits[15:18]}-"


def label_parts(keeps_contacts: bool) -> tuple[str, ...]:
    """The properties that follow the code in a label, where they are not empty."""
    return (*(CONTACT_COLUMNS if keeps_contacts else ()), "village", "household", "due_by")


def packed(state: Mapping[str, float]) -> str:
    """Of the step's state and UNSEEN."""
    entries = (
        name if first is False else f"{name}={state[name]:.15g}"
        for name, first in (first_state() | {UNSEEN: False}).items()
        if state[name] != first
    )
    return END + "".join(entry + END for entry in entries)


@cache
def listing_program() -> Program:
    """From `state.*`: the day from which a due list has the person, and the `need` and `due_by` that it shows."""
    tracer = Tracer(f"state.{name}" for name in first_state())
    state = traced_state(tracer.inputs)
    dues = {need: state[f"due.{need}"] for need in NEEDS}
    starts = (
        select(due > CLOSED, maximum(due - NOTICE_DAYS, UNDATED) if need in DISTANT_NEEDS else UNDATED, NEVER)
        for need, due in dues.items()
    )
    listed_from = reduce(minimum, starts)
    need = tracer.value(most_pressing(state, listed_from)["listed"])
    due_by = first_of([(need.equals(rank), due) for rank, due in enumerate(dues.values())], CLOSED)
    return tracer.program({"listed_from": listed_from, "need": need, "due_by": due_by})
