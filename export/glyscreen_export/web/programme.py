"""What the app takes from a programme file. The app is public, so this has nothing of the server or the stock."""

from collections.abc import Sequence

from glyscreen.languages import Language
from glyscreen.programme import Programme
from glyscreen.programme.questions import Question


def _question(question: Question, languages: Sequence[Language]) -> dict[str, object]:
    words = {say.code: {"label": question.label(say), "options": [*question.options(say).items()]} for say in languages}
    return {"column": question.column, "kind": question.kind, "words": words}


def programme_for_app(programme: Programme, languages: Sequence[Language]) -> dict[str, object]:
    return {
        "name": programme.name,
        "glucose_unit": programme.glucose_unit,
        "youngest_age": programme.youngest_age,
        "keep_contacts": programme.keep_contacts,
        "pick_lists": programme.pick_lists,
        "village_clinics": [(village.name, village.clinic) for village in programme.villages],
        "questions": [_question(question, languages) for question in programme.questions],
    }
