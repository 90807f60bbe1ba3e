"""Give a command one flag for each field, so that the list of fields is never typed again."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, TypeVar

import typer

from glyscreen.decision.coding import Field
from glyscreen.decision.fields import FIELDS
from glyscreen.errors import GlyscreenError

Command = TypeVar("Command", bound=Callable[..., None])
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="An answer by name, for a model with its own fields."),
]


def _flag(field: Field) -> inspect.Parameter:
    values = {"yes_no": "yes|no", "choice": "|".join(field.choices)}.get(field.kind, "N")
    limits = f"{field.low:g} to {field.high:g} {field.unit}" if field.unit else ""
    option = typer.Option(None, metavar=values, help=limits + (", HI or LO" if field.kind == "glucose" else ""))
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=str)


def with_answer_flags(command: Command) -> Command:
    """Typer then passes each field's text, or None, to the command's `**flags`."""
    signature = inspect.signature(command)
    *own, _ = (each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in signature.parameters.values())
    vars(command)["__signature__"] = signature.replace(parameters=[*map(_flag, FIELDS), *own])
    return command


def given_answers(
    flags: Mapping[str, str | None], assignments: Iterable[str] | None, fields: Sequence[Field]
) -> dict[str, str]:
    answers = {name: text for name, text in flags.items() if text is not None}
    for assignment in assignments or ():
        # Both a column's name and a category may hold "=".
        named = (field.name for field in fields if assignment.startswith(f"{field.name}="))
        name = max(named, key=len, default=assignment.partition("=")[0])
        if name == assignment or name in answers:
            raise GlyscreenError(f"--set takes NAME=VALUE, once for each name, not {assignment!r}.")
        answers[name] = assignment[len(name) + 1 :]
    return answers
