"""A field as a question, and its answer in the program's coding."""

from glyscreen.decision.coding import UNKNOWN, UNREADABLE, Field
from glyscreen_export.printer import number
from glyscreen_export.xlsform.rows import Row, options, say, select
from glyscreen_export.xlsform.xpath import answered, chose, first_match, ref

WHOLE_UNITS = ("years", "mmHg", "/min")


def number_question(field: Field) -> Row:
    low, high = f"{field.low:g}", f"{field.high:g}"
    return Row(
        "integer" if field.unit in WHOLE_UNITS else "decimal",
        field.name,
        say(f"question.{field.name}"),
        constraint=f". >= {low} and . <= {high}",
        constraint_message=say("check.range", low=low, high=high),
    )


def choice_question(field: Field) -> Row:
    return select(field.name, f"question.{field.name}", options(*(field.choices or ("yes", "no", "unknown"))))


def coded_number(name: str) -> str:
    """Enketo keeps an answer that breaks its constraint, and a typed -1 must not pass for unknown."""
    return f"if({ref(name)} >= 0, {ref(name)}, {number(UNREADABLE)})"


def coded(field: Field, relevant: str) -> str:
    """Enketo also keeps the answer to a question that no longer applies, so `relevant` is tested here too."""
    if field.kind == "number":
        cases = [(answered(field.name), coded_number(field.name))]
    else:
        cases = [(chose(field.name, value), str(code)) for code, value in enumerate(field.choices or ("no", "yes"))]
    return first_match([(relevant, first_match(cases, number(UNKNOWN)))], number(UNKNOWN))
