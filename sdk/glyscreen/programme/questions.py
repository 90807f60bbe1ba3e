"""A programme's own questions. They change no result, and take no free text, in which a name could be kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from glyscreen.decision.answers import encode, fold, is_absent, parse_number
from glyscreen.decision.coding import YES_NO
from glyscreen.history.records import COLUMNS, EXTRA, is_extra
from glyscreen.programme.entries import Entries

if TYPE_CHECKING:
    from glyscreen.languages import Language

Label = Mapping[str, str]
"""By language code. The first stands in for any that is missing."""
KINDS = ("yes_no", "choice", "number")


def _worded(label: Label, say: "Language") -> str:
    return label.get(say.code) or next(iter(label.values()))


@dataclass(frozen=True, eq=False)
class Question:
    """It is asked at a screening, and may be left out. `choices` has each stored answer's label."""

    name: str
    kind: str
    labels: Label
    choices: Mapping[str, Label]

    @property
    def column(self) -> str:
        return EXTRA + self.name

    def label(self, say: "Language") -> str:
        return _worded(self.labels, say)

    def options(self, say: "Language") -> dict[str, str]:
        """Each stored answer with its label. A number has none."""
        if self.kind == "yes_no":
            return {answer: say(f"choice.{answer}") for answer in ("yes", "no")}
        return {answer: _worded(label, say) for answer, label in self.choices.items()}

    def stored(self, typed: str) -> str | None:
        """An answer as it is kept: empty if there is none, and None if it cannot be read."""
        for answer, label in self.choices.items():
            if fold(typed) in map(fold, (answer, *label.values())):
                return answer
        if is_absent(typed):
            return ""
        if self.kind == "yes_no":
            return {1.0: "yes", 0.0: "no"}.get(encode(YES_NO, typed))
        number = parse_number(typed) if self.kind == "number" else None
        return None if number is None else f"{number:.12g}"


def _label(entries: Entries, name: str, given: object) -> Label:
    by_language = given if isinstance(given, dict) and given else {"": given}
    return {code: entries.one_line(name, text) for code, text in by_language.items()}


def read_questions(programme: Entries) -> Iterator[Question]:
    for name, entries in programme.tables("questions"):
        if not is_extra(EXTRA + name) or name in COLUMNS:
            rule = "up to 40 small letters, digits and _, which starts with a letter and is not one of our own columns"
            raise programme.error(f"questions.{name}", f"needs a name of {rule}")
        given = entries.raw("choices") or {}
        if not isinstance(given, list | dict):
            raise entries.error("choices", "must be a list, or a table of labels")
        labels = given.values() if isinstance(given, dict) else given
        answers = entries.distinct("choices", given)
        choices = {answer: _label(entries, "choices", label) for answer, label in zip(answers, labels, strict=True)}
        kind = entries.text("kind") or ("choice" if choices else "yes_no")
        if kind not in KINDS or (kind == "choice") != bool(choices):
            raise entries.error("kind", 'must be "yes_no" or "number", or else "choice" with a list of choices')
        yield Question(name, kind, _label(entries, "label", entries.raw("label") or name), choices)
