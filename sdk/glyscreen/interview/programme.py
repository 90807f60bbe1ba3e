"""What a programme adds to the interview on a terminal. None of it changes a result."""

from collections.abc import Mapping

from glyscreen.history.records import Cells, Record
from glyscreen.interview.prompts import Prompter
from glyscreen.programme import CONTACT_COLUMNS, Programme


def ask_from_lists(prompter: Prompter, programme: Programme, usual: Mapping[str, str]) -> Record:
    """Each of the columns in `usual` for which the programme has a list, offering the usual name."""
    cells = {}
    for column, name in usual.items():
        if names := programme.pick_lists[column]:
            options = dict(zip(names, names, strict=True))
            cells[column] = prompter.pick(prompter.say(f"record.{column}"), options, name if name in names else "")
    return cells


def ask_own_questions(prompter: Prompter, programme: Programme, given: Cells) -> Record:
    cells = {}
    for question in (question for question in programme.questions if question.column not in given):
        label = question.label(prompter.say)
        if question.kind == "number":
            while (number := question.stored(prompter.text(label))) is None:
                prompter.show(prompter.say("check.choice", choices=prompter.say("glucose.number").lower()))
            cells[question.column] = number
        elif question.kind == "choice":
            cells[question.column] = prompter.pick(label, question.options(prompter.say))
        else:
            cells[question.column] = prompter.answer(label)
    return cells


def ask_contact(prompter: Prompter) -> Record:
    return {column: prompter.text(prompter.say(f"programme.{column}")) for column in CONTACT_COLUMNS}
