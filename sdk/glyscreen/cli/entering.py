"""What the commands that make a record share."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.errors import GlyscreenError

RegisterOption = Annotated[
    Path | None, typer.Option("--register", metavar="FILE", help="Another register than your own.")
]
WorkerOption = Annotated[str | None, typer.Option(envvar="GLYSCREEN_WORKER", help="The health worker, to be saved.")]
VillageOption = Annotated[str | None, typer.Option(help="Their village, to be saved.")]
HouseholdOption = Annotated[str | None, typer.Option(help="Their household's number, to be saved.")]
DateOption = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The day it happened, if not today.")]
SentOption = Annotated[
    str | None, typer.Option(metavar="yes|no", help="Whether they say that an earlier visit sent them to a clinic.")
]
OutcomeOption = Annotated[str | None, typer.Option(metavar="FINDING", help="What a clinic has found.")]


def note(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()


def checked_date(typed: str | None) -> str | None:
    from glyscreen.columns.dates import iso_time
    from glyscreen.history.clock import moment

    if typed and moment(iso_time(typed.strip())) is None:
        raise GlyscreenError(f"--date takes a clear date since 2001, such as 2027-01-31, not {typed!r}.")
    return typed


def yes_or_no(flag: str, given: str | None) -> str | None:
    from glyscreen.columns.cells import is_yes

    if given and is_yes(given) is None:
        raise GlyscreenError(f"{flag} takes yes or no, not {given!r}.")
    return given and ("yes" if is_yes(given) else "no")


def asked_consent(given: str | None, lang: str) -> str | None:
    """`yes` or `no`. On a terminal it is asked until there is an answer; elsewhere it may stay unknown."""
    from glyscreen.columns.cells import is_yes
    from glyscreen.languages import load_language

    say, given = load_language(lang), yes_or_no("--consent", given)
    while os.isatty(0) and is_yes(given or "") is None:
        given = read(f"{say('record.consent')} [{say('choice.yes')} / {say('choice.no')}]: ")
    return yes_or_no("--consent", given) or None
