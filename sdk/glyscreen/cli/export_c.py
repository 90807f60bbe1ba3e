import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="The header to write, or a folder for glyscreen.h.")],
    model: ModelOption = None,
    lang: LanguagesOption = None,
) -> None:
    """One C99 header that allocates nothing, for iOS, Flutter and microcontrollers."""
    from glyscreen.files.atomic import write_file
    from glyscreen.languages import load_languages
    from glyscreen.model import load_model
    from glyscreen_export.c import c_header
    from glyscreen_export.destination import output_file

    file = output_file(output, "glyscreen.h", ".hpp", model=model)
    write_file(file, c_header(load_model(model), load_languages(lang or ())))
    print(f"Wrote {file}.", file=sys.stderr)
