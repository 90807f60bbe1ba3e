"""`glyscreen compare`: rank methods on a labelled file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options
from glyscreen.files.atomic import refuse_overwriting


def command(
    file: Annotated[Path, typer.Argument(help="A labelled table, or a survey with blood results.")],
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column to predict.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every method, not only the quick set.")] = False,
    method: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this method. May be repeated.")] = None,
    folds: Annotated[int, typer.Option(min=2, max=20)] = 10,
    repeats: Annotated[int | None, typer.Option(min=1, max=100, help="[default: 5, or 1 above 5,000 rows]")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write an HTML report.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
) -> None:
    """Rank methods on your data by repeated cross-validation."""
    from glyscreen_training.comparison.catalogue import METHODS, QUICK, methods_named
    from glyscreen_training.comparison.ranking import rank
    from glyscreen_training.comparison.samples import read_sample

    refuse_overwriting(output, file, map_file)
    methods = methods_named([*(method or ()), *(METHODS if every else ())] or QUICK)
    sample = read_sample(file, target, read_options(preset, map_file, glucose_unit, ignore_rest))
    for note in sample.notes:
        print(note, file=sys.stderr)
    ranking = rank(methods, sample, folds, repeats)
    print(ranking.json() if as_json else ranking.text())
    if output:
        ranking.page().write(output)
