"""Give every command `--programme`, and the programme's choices where its own options are left out."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glyscreen.cli.options import LanguageOption, LanguagesOption, MeterUnitOption, ModelOption
from glyscreen.cli.reading import PROGRAMME, GlucoseUnitOption

if TYPE_CHECKING:
    from glyscreen.programme import Programme

_IN_THIS_FOLDER = Path("programme.toml")
_OPTION = inspect.Parameter(
    "programme",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        Path | None,
        typer.Option("--programme", metavar="FILE", help="A programme file, if not the one in this folder."),
    ],
)
_CHOICES: dict[Any, Callable[["Programme"], object]] = {
    ModelOption: lambda programme: programme.model,
    LanguageOption: lambda programme: next(iter(programme.languages), None),
    LanguagesOption: lambda programme: list(programme.languages),
    GlucoseUnitOption: lambda programme: programme.glucose_unit,
    MeterUnitOption: lambda programme: programme.glucose_unit,
}


def _chosen(path: Path | None) -> "Programme":
    from glyscreen.programme import Programme, load_programme

    if path or not _IN_THIS_FOLDER.exists():
        return load_programme(path) if path else Programme()
    programme = load_programme(_IN_THIS_FOLDER)
    print(f"Using {_IN_THIS_FOLDER}{f' ({programme.name})' if programme.name else ''}.", file=sys.stderr)
    return programme


def with_programme(command: Callable[..., Any]) -> Callable[..., Any]:
    """A command that has the parameter `programme` is given the Programme too."""
    own = inspect.signature(command).parameters
    choices = {name: _CHOICES[each.annotation] for name, each in own.items() if each.annotation in _CHOICES}

    def run(programme: Path | None, **options: Any) -> Any:
        # Loading the reader would slow the start of a command that has no use for it.
        chosen = _chosen(programme) if programme or "programme" in own or _IN_THIS_FOLDER.exists() else None
        PROGRAMME.set(chosen)
        for name, choice in choices.items():
            options[name] = options[name] or (chosen and choice(chosen)) or own[name].default
        return command(**options, **({"programme": chosen} if "programme" in own else {}))

    parameters = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY, default=None if name in choices else each.default)
        for name, each in own.items()
        if name != "programme"
    ]
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    vars(run)["__signature__"] = inspect.Signature([*parameters, _OPTION])
    return run
