"""Options of every command that reads a survey's file. They make a `ReadOptions`."""

from pathlib import Path
from typing import Annotated

import typer

PresetOption = Annotated[
    str | None, typer.Option("--preset", metavar="NAME", help="Where the file is from: odk, kobo, commcare or steps.")
]
MapOption = Annotated[
    Path | None, typer.Option("--map", metavar="FILE", help="A TOML file that names the columns, units and codes.")
]
GlucoseUnitOption = Annotated[
    str | None,
    typer.Option("--glucose-unit", metavar="mmol|mgdl", help="The unit of glucose columns whose names give none."),
]
