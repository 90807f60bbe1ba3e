import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption

if TYPE_CHECKING:
    from glyscreen.programme import Programme


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder to publish, or one .html file to pass on.")],
    model: ModelOption = None,
    lang: LanguagesOption = None,
    *,
    programme: "Programme",
) -> None:
    """The offline app for phones: installable from a web server, or as a single HTML file."""
    from glyscreen.files.atomic import refuse_overwriting
    from glyscreen.languages import load_languages
    from glyscreen.model import load_model
    from glyscreen_export.web import export_web

    refuse_overwriting(output, model)
    page = export_web(load_model(model), load_languages(lang or ()), output, programme)
    if page != output:
        print(f"Wrote {output}. Publish the folder over HTTPS, and phones can install it.", file=sys.stderr)
    print(f"{page} is the whole app in one file, which can be passed from phone to phone.", file=sys.stderr)
