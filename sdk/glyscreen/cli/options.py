"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class MeterUnit(StrEnum):
    MMOL = "mmol"
    MGDL = "mgdl"


MeterUnitOption = Annotated[
    MeterUnit | None, typer.Option(help="The meter's unit, so that the interview need not ask.")
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="FILE", help="A model file, or a bundled model: dlpd or shallow.")
]
LanguageOption = Annotated[
    str, typer.Option("--lang", envvar="GLYSCREEN_LANG", help="en, sw, fr, es or hi, or the path of a .po file.")
]
# For exports, which carry every bundled language.
LanguagesOption = Annotated[
    list[str] | None,
    typer.Option("--lang", help="The language to open in: a code, or a .po file to add. May be repeated."),
]
