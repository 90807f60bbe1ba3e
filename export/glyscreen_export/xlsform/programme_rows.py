"""What a programme file adds to the form. None of it changes a result."""

from collections.abc import Iterator
from dataclasses import replace

from glyscreen.programme import CONTACT_COLUMNS, Programme
from glyscreen.programme.questions import Question
from glyscreen_export.xlsform.rows import PREFIX, Row, Text, calculate, options, page, plain, say, styled, working
from glyscreen_export.xlsform.xpath import FALSE, TRUE, all_of, answered, any_of, chose, negated, only_if, ref

NOT_WELL = ("danger_signs", "symptoms", "weight_loss", "diagnosed_diabetes")
LONGEST_OPEN_LIST = 6  # a longer one opens on a tap, with a search box


def _as_text(text: str) -> Text:
    return lambda _: plain(text)


def _picked(programme: Programme, column: str, relevant: str) -> Row:
    """Each choice's value is the name itself, so that an export needs no programme file."""
    label, names = say(f"record.{column}"), programme.pick_lists[column]
    if not names:
        return Row("text", column, label, relevant=relevant)
    appearance = "minimal autocomplete" if len(names) > LONGEST_OPEN_LIST else "minimal"
    choices = {name: _as_text(name) for name in names}
    return Row("select_one", column, label, relevant=relevant, appearance=appearance, choices=choices, list_name=column)


def remembered(programme: Programme, column: str, relevant: str = TRUE) -> Row:
    """The worker or the village, which starts as it was in the phone's last submission."""
    row = replace(_picked(programme, column, relevant), default=ref(f"last-saved#{column}"))
    clinics = {village.name: village.clinic for village in programme.villages} if column == "village" else {}
    return replace(row, required=TRUE if row.choices else FALSE, choice_clinics=clinics)


def clinic(programme: Programme, is_referred: str) -> Row:
    row = _picked(programme, "referred_to", is_referred if programme.clinics else FALSE)
    if not any(village.clinic for village in programme.villages):
        return row
    of_village = "instance('village')/root/item[name = {}]/clinic".format
    default = of_village(ref("last-saved#village"))
    return replace(row, default=default, trigger="village", calculation=of_village(ref("village")))


def contacts(programme: Programme, relevant: str) -> Iterator[Row]:
    for column, appearance in zip(CONTACT_COLUMNS, ("", "numbers"), strict=True):
        if programme.keep_contacts:
            yield Row("text", column, say(f"programme.{column}"), relevant=relevant, appearance=appearance)


def age_limit(programme: Programme, is_new: str) -> list[Row]:
    """A no cannot be sent, so nothing is kept of someone who was not screened."""
    if not programme.youngest_age:
        return []
    is_well = negated(any_of(*(chose(name, "yes") for name in NOT_WELL)))
    question = Row(
        "select_one",
        f"{PREFIX}young",
        working(say("programme.too_young", age=programme.youngest_age)),
        required=TRUE,
        constraint=". = 'yes'",
        constraint_message=styled("{} {}", say("programme.not_screened"), say("form.discard")),
        choices=options("yes", "no"),
    )
    is_young = all_of(answered("age"), f"{ref('age')} < {programme.youngest_age}")
    return page("age_limit", [question], say("section.person"), all_of(is_new, is_young, is_well))


def _own_question(question: Question, asked: str) -> Iterator[Row]:
    """Kobo exports a question under its label, so a calculation has the column's name and the answer as it is kept."""
    name = f"{PREFIX}{question.kind}_{question.column}"  # a server lets no path change its type
    row = Row("decimal", name, working(lambda language: plain(question.label(language))))

    def option(answer: str) -> Text:
        return lambda language: plain(question.options(language)[answer])

    if question.kind == "yes_no":
        row = replace(row, type="select_one", choices=options("yes", "no"), appearance="columns-pack")
    elif question.choices:
        choices = {answer: option(answer) for answer in question.choices}
        row = replace(row, type="select_one", choices=choices, list_name=question.column)
    yield row
    yield calculate(question.column, only_if(asked, ref(name)))


def own_questions(programme: Programme, asked: str) -> list[Row]:
    rows = [row for question in programme.questions for row in _own_question(question, asked)]
    return page("questions", rows, say("programme.questions"), asked) if rows else []
