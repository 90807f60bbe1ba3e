"""Keys of a mapping that are not fields. Most are ids and notes, but an answer must not be dropped for its name."""

from collections.abc import Collection

from glyscreen.columns.spellings import is_about_a_test, key, looks_like_blood, meaning_of, own_meaning
from glyscreen.decision.fields import BLOOD, FIELD
from glyscreen.errors import GlyscreenError

_QUANTITIES = {own_meaning(name).quantity for name in FIELD} | {"pressure"}


def refuse_if_answer(name: str, fields: Collection[str]) -> None:
    is_answer = key(name) in map(key, fields)
    if BLOOD[0] in fields and not is_answer:  # a research model's fields are known by their names alone
        meaning = meaning_of(name)
        is_answer = bool(meaning and meaning.quantity in _QUANTITIES) or (
            looks_like_blood(name) and not is_about_a_test(name)
        )
    if is_answer:
        raise GlyscreenError(f"{name!r} looks like an answer but is no field. Drop it, or use: {', '.join(fields)}.")
