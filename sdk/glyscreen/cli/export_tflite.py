import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options
from glyscreen.errors import GlyscreenError


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write, or a .tflite file.")],
    model: ModelOption = None,
    lang: LanguagesOption = None,
    full_int8: Annotated[
        bool, typer.Option("--full-int8", help="Only the risk network, with no rules, for integer-only hardware.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For --full-int8: people to scale the inputs by, and check on.")
    ] = None,
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
) -> None:
    """The model file for stock LiteRT, with its description, Android strings and test vectors."""
    if full_int8 and data is None:
        raise GlyscreenError("--full-int8 needs people to check the integer model on. Add --data FILE.")
    if not full_int8 and (data or preset or map_file or glucose_unit):
        raise GlyscreenError("--data and its options are only for --full-int8. Add that, or leave them out.")
    from glyscreen.model import load_model

    screening = load_model(model).require_screening("Exporting")
    if data is None:
        from glyscreen.languages import load_languages
        from glyscreen_export.android import export_tflite

        folder = export_tflite(screening, load_languages(lang or ()), output)
        print(f"Wrote {output}. Start with {folder / 'interface.md'}.", file=sys.stderr)
        return
    from glyscreen.statistics.survey import read_people
    from glyscreen_export.destination import output_file
    from glyscreen_export.full_int8 import export_full_int8

    file = output_file(output, "risk-int8.tflite", model=model)
    survey = read_people(data, read_options(preset, map_file, glucose_unit, ignore_rest))
    print(*survey.notes, export_full_int8(screening, survey.answers, file), sep="\n", file=sys.stderr)
