"""The rows of a form's survey sheet, with their texts not yet in any one language."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from glyscreen.errors import GlyscreenError
from glyscreen.languages import Language
from glyscreen_export.xlsform.xpath import FALSE, TRUE, ref

# Every name that is neither a field nor a record column starts with this, so that no reader mistakes it for one.
PREFIX = "calc_"
Text = Callable[[Language], str]
# A server exports every submission by the newest form's paths, so a page keeps the name that it was first given.
_FIRST_NAMES = {"visit": "page_1", "danger": "page_2", "clinic": "page_4", "person": "page_5", "safety": "page_6"}
_FIRST_NAMES |= {
    "history": "page_8",
    "body": "page_9",
    "pressure": "page_10",
    "glucose": "page_12",
    "ketones": "page_14",
}


@dataclass(frozen=True)
class Row:
    type: str
    name: str = ""
    label: Text | None = None
    hint: Text | None = None
    relevant: str = TRUE
    required: str = FALSE
    constraint: str = ""
    constraint_message: Text | None = None
    calculation: str = ""
    default: str = ""
    appearance: str = ""
    choices: Mapping[str, Text] = field(default_factory=dict)
    list_name: str = ""
    """Where the choices' values do not make one."""
    choice_filter: str = ""
    choice_clinics: Mapping[str, str] = field(default_factory=dict)
    trigger: str = ""
    """The question at whose change alone the calculation is made."""
    save_to: str = ""


def inert(text: str) -> str:
    """Labels may hold links and some HTML, and pyxform runs ${...} and instance(...) in them."""
    return re.sub(r"\$(?=\{)|<(?=[A-Za-z/])|\](?=\()|instance(?=\()", "\\g<0>\u200b", text)


def plain(text: str) -> str:
    """Text that stays text in a label, which is Markdown."""
    return inert(re.sub(r"[\\*_#]", r"\\\g<0>", text))


def say(key: str, **values: object) -> Text:
    def text(language: Language) -> str:
        if key not in language.texts:
            raise GlyscreenError(f"this glyscreen has no wording for the model's {key}. Upgrade glyscreen.")
        return plain(language(key, **values))

    return text


def styled(template: str, *texts: Text) -> Text:
    """Put texts into the `{}` of a template that is the same in every language."""
    return lambda language: template.format(*(text(language) for text in texts))


def value_of(name: str) -> Text:
    return lambda _: ref(name)


def working(label: Text) -> Text:
    """For a question from which a calculation fills a record's column.

    Kobo exports labels as headers, and a reader passes over those in Markdown. Collect draws every question in bold.
    """
    return styled("**{}**", label)


def options(*values: str) -> dict[str, Text]:
    return {value: say(f"choice.{value}") for value in values}


def select(name: str, key: str, choices: Mapping[str, Text], required: str = FALSE, relevant: str = TRUE) -> Row:
    """A question with a few short answers, which stand side by side."""
    return Row(
        "select_one", name, say(key), relevant=relevant, required=required, appearance="columns-pack", choices=choices
    )


def calculate(name: str, expression: str) -> Row:
    return Row("calculate", name, calculation=expression)


def note(label: Text, relevant: str = TRUE) -> Row:
    return Row("note", label=label, relevant=relevant)


def page(name: str, rows: Iterable[Row], label: Text, relevant: str = TRUE) -> list[Row]:
    """One screen."""
    group = Row(
        "begin_group", _FIRST_NAMES.get(name, f"page_{name}"), label, relevant=relevant, appearance="field-list"
    )
    return [group, *rows, Row("end_group")]


def in_small_groups(calculations: Sequence[Row]) -> Iterator[Row]:
    """JavaRosa finds a value by scanning all its siblings, so small groups make a form about three times quicker."""
    size = math.isqrt(len(calculations))
    for start in range(0, len(calculations), size):
        yield Row("begin_group", f"{PREFIX}group_{start // size}")
        yield note(styled("."), FALSE)  # ODK Validate refuses a group with nothing to show
        yield from calculations[start : start + size]
        yield Row("end_group")


def disclaimer(language: Language) -> str:
    keys = ["disclaimer", "machine_translated"] if language.machine_translated else ["disclaimer"]
    return " ".join(say(key)(language) for key in keys)
