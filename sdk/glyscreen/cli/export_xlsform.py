from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption

if TYPE_CHECKING:
    from glyscreen.programme import Programme

_FOR_CENTRAL = (
    "It is for ODK Central only. Put it there with: glyscreen central publish. Uploaded by hand, it gives every phone "
    "everyone's history, until you limit that in the entity list's settings."
)


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .xlsx file to write, or a folder.")
    ],
    model: ModelOption = None,
    lang: LanguagesOption = None,
    *,
    programme: "Programme",
) -> None:
    """A survey form for ODK and KoboToolbox that gives the result on the phone, offline."""
    from glyscreen.files.atomic import write_file
    from glyscreen.languages import load_languages
    from glyscreen.model import load_model
    from glyscreen_export.destination import output_file
    from glyscreen_export.xlsform import xlsform

    output = output_file(output, "screening.xlsx", model=model)
    screening_model = load_model(model)
    write_file(output, xlsform(screening_model, load_languages(lang or ()), programme))
    advice = _FOR_CENTRAL if programme.server else "Upload it to ODK Central or Kobo."
    typer.echo(f"Wrote {output} with model {screening_model.version}. {advice}", err=True)
