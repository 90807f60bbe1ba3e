"""Options of every command that reads a survey's file. They make a `ReadOptions`."""

import os
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.columns.options import ReadOptions

if TYPE_CHECKING:
    from glyscreen.programme import Programme

# The running command's, so that every command that reads a file knows the programme's questions.
PROGRAMME: "ContextVar[Programme | None]" = ContextVar("programme", default=None)

PresetOption = Annotated[
    str | None,
    typer.Option("--preset", metavar="NAME", help="Where the file is from: odk, kobo, commcare, redcap or steps."),
]
MapOption = Annotated[
    Path | None, typer.Option("--map", metavar="FILE", help="A TOML file that names the columns, units and codes.")
]
GlucoseUnitOption = Annotated[
    str | None,
    typer.Option("--glucose-unit", metavar="mmol|mgdl", help="The unit of glucose columns whose names give none."),
]
IgnoreRestOption = Annotated[
    bool, typer.Option("--ignore-rest", help="Pass over the columns that are not used, even if they may hold answers.")
]


def read_options(
    preset: str | None, map_file: Path | None, glucose_unit: str | None, ignore_rest: bool, knows_ids: bool = False
) -> ReadOptions:
    asks = os.isatty(0) and os.isatty(2)
    return ReadOptions(preset, map_file, glucose_unit, ignore_rest, PROGRAMME.get(), asks, knows_ids)
