"""What a visit holds, and how it gets its id. The ids are part of the register's format."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache

import numpy as np

from glyscreen.columns.cells import encoder
from glyscreen.columns.visits import code_key
from glyscreen.decision.coding import UNKNOWN, YES_NO
from glyscreen.decision.fields import FIELD
from glyscreen.history.records import IDENTITY, SAMPLING, SEEN, VISIT
from glyscreen.model.program.network import Floats
from glyscreen.register.store import Row, Visit
from glyscreen.result import Action
from glyscreen.screener import Screener

# `source_id` is the id that an imported row had in its file. `follows` lists the ids of the person's visits that
# the register held when this one was entered, which orders visits without a clock.
DETAILS = (*IDENTITY, "source_id", *VISIT, "follows", *SAMPLING)
RESULT = (*SEEN, "seen_settings")
COLUMNS = (*DETAILS, *FIELD, *RESULT)
MILDNESS = {action.value: rank for rank, action in enumerate(Action)}
BELIEVABLE_YEARS = range(2001, 2100)  # a clock with a flat battery restarts in 1970, 1980 or 2000
_code_key = lru_cache(maxsize=16)(code_key)
_compact = json.JSONEncoder(ensure_ascii=True, separators=(",", ":"), check_circular=False, sort_keys=True).encode


@lru_cache(maxsize=1 << 16)
def _meaning(name: str, text: str) -> str:
    """The same for "5,60" and "5.6", so that a file saved again holds the same visits."""
    if name in FIELD:
        value = encoder(FIELD[name])(text)
        return "" if value == UNKNOWN else f"{name}={value:.6g};"
    if name == "participant_code":
        text = _code_key(text)
    return f"{name}={text!a};" if name in DETAILS else ""


def visit_id(visit: Visit) -> str:
    """The result is left out: scoring a file with another model does not make new visits of it."""
    meanings = sorted(map(_meaning, visit, visit.values()))
    return f"v{hashlib.sha256(''.join(meanings).encode()).hexdigest()[:16]}"  # with a letter, Excel keeps it as text


def as_row(visit: Visit) -> Row:
    code = _code_key(visit["participant_code"])
    return Row(code, visit_id(visit), mildness(visit.get("seen_action")), _compact(visit))


def mildness(action: str | None) -> int:
    """0 for `urgent`, and so on up. No action is the mildest of all."""
    return MILDNESS.get(action or "", len(MILDNESS))


def is_refusal(consent: str | None) -> bool:
    """Any answer but a yes counts, even one that cannot be read."""
    return consent is not None and encoder(YES_NO)(consent) not in (1, UNKNOWN)


def has_answers(visit: Visit) -> bool:
    return not FIELD.keys().isdisjoint(visit)


def recorded(visit: Visit) -> datetime | None:
    try:
        moment = datetime.fromisoformat(visit.get("recorded_at", ""))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def believable_day(visit: Visit) -> date | None:
    moment = recorded(visit)
    return moment.date() if moment and moment.year in BELIEVABLE_YEARS else None


def coded(visits: Sequence[Mapping[str, str]]) -> Floats:
    """As `Screener.encode`, but a column at a time, which is several times faster."""
    answers = np.full((len(visits), len(FIELD)), UNKNOWN)
    present = set().union(*visits)
    for place, (name, field) in enumerate(FIELD.items()):
        if name in present:
            texts = [visit.get(name, "") for visit in visits]
            answers[:, place] = list(map(encoder(field), texts))
    return answers


def result_cells(screener: Screener, answers: Floats) -> list[Visit]:
    """The result columns for each person."""
    settings = " ".join(f"{name}={value:.7g}" for name, value in screener.model.settings.items())
    model = {"seen_model": screener.model.version, "seen_settings": settings}
    text = screener.run(answers).text()
    names = [name for name in SEEN if name not in model]
    rows = zip(*(text[name.removeprefix("seen_")].tolist() for name in names), strict=True)
    return [{name: cell.decode() for name, cell in zip(names, row, strict=True) if cell} | model for row in rows]
