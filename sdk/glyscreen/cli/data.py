"""`glyscreen data`: fetch the public data that the bundled models are trained on."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import write_file

command = typer.Typer(help="Fetch public training data.", no_args_is_help=True, rich_markup_mode=None)


@command.command()
def nhanes(
    source: Annotated[
        str | None,
        typer.Option(
            metavar="WHERE", help="A base URL, folder or tar archive with YEAR/DataFiles/NAME.xpt. [default: CDC]"
        ),
    ] = None,
    years: Annotated[
        str, typer.Option(metavar="SPAN", help="The survey cycles that begin in these years.")
    ] = "2001-2020",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the adults to this CSV file.")] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Fetch files again even if they are cached.")] = False,
) -> None:
    """Download the US NHANES survey into a cache and harmonise it to glyscreen's fields."""
    from glyscreen_training.datasets.cohorts import nhanes_evaluable
    from glyscreen_training.datasets.nhanes import load_nhanes
    from glyscreen_training.datasets.nhanes_files import CDC_URL, CYCLES, cache_folder, fetch

    span = re.fullmatch(r"(\d{4})(?:-(\d{4}))?", years.strip())
    cycles = [cycle for cycle in CYCLES if span and int(span[1]) <= cycle <= int(span[2] or span[1])]
    if not cycles:
        starts = ", ".join(map(str, CYCLES))
        raise GlyscreenError(f"no cycle begins in {years}. Give a span such as 2017-2020. Cycles begin in {starts}.")
    fetch(source or CDC_URL, cache_folder(), cycles, refresh=refresh)
    adults = load_nhanes(cache_folder(), cycles)
    if output:
        write_file(output, adults.to_csv(index=False, float_format="%.10g", lineterminator="\n"))

    evaluable = nhanes_evaluable(adults)
    print("cycle  examined adults  evaluable  cases", file=sys.stderr)
    for cycle in cycles:
        is_case = evaluable.is_case[evaluable.group == cycle]
        print(f"{cycle:5}{(adults.cycle == cycle).sum():17,}{len(is_case):11,}{is_case.sum():7,}", file=sys.stderr)
    print(f"CDC's files are in {cache_folder()}", file=sys.stderr)
