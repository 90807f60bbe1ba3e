from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .xlsx file to write, or a folder.")
    ],
    model: ModelOption = None,
    lang: LanguagesOption = None,
) -> None:
    """A survey form for ODK and KoboToolbox that gives the result on the phone, offline."""
    from glyscreen.files.atomic import write_file
    from glyscreen.languages import load_languages
    from glyscreen.model import load_model
    from glyscreen_export.destination import output_file
    from glyscreen_export.xlsform import xlsform

    output = output_file(output, "screening.xlsx", model=model)
    screening_model = load_model(model)
    write_file(output, xlsform(screening_model, load_languages(lang or ())))
    typer.echo(f"Wrote {output} with model {screening_model.version}. Upload it to ODK Central or Kobo.", err=True)
