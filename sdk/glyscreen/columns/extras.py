"""The answers to a programme's own questions. They are kept with a record, and change no result."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from glyscreen.columns.plan import Plan, Recipe
from glyscreen.columns.spellings import endings
from glyscreen.columns.unused import names_an_answer
from glyscreen.errors import listed
from glyscreen.files.block import Column
from glyscreen.history.records import is_extra

if TYPE_CHECKING:
    from glyscreen.programme.questions import Question


def add_questions(plan: Plan, questions: Iterable["Question"]) -> None:
    """A column may have a question's name, or its label in any language."""
    for question in questions:
        names = (question.column, question.name, *question.labels.values())
        if found := [n for name in names for n in plan.find_all(name) if n in plan.free_columns()]:
            plan.add(question.column, plan.column(question.column, found[0]))


def add_extra_columns(plan: Plan) -> None:
    """Our exports name them so that no programme file is needed. A stranger's extra_glucose is not one."""
    for position in plan.free_columns():
        name = next(filter(is_extra, endings(plan.table.header[position].strip())), None)
        if name and (plan.is_our_own or not names_an_answer(name)):
            plan.add(name, Recipe((position,), str.strip))


def keep_as_stored(cells: dict[str, Column], questions: Iterable["Question"]) -> Iterator[str]:
    """Gives notes. What is none of a question's answers could be a name, and is not kept."""
    for question in questions:
        if column := cells.get(question.column):
            stored = {text: question.stored(text) for text in column.texts}
            cells[question.column] = Column([stored[text] or "" for text in column.texts], column.index)
            if unread := [repr(text[:30]) for text, answer in stored.items() if answer is None]:
                yield f"Not kept, since {question.name} has no such answer: {listed(unread)}."
