from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.entering import note
from glyscreen.errors import GlyscreenError


def command(folder: Annotated[Path, typer.Argument(help="The programme's folder, made if need be.")] = Path()) -> None:
    """Start a programme: write a programme.toml to fill in."""
    from importlib.resources import files

    from glyscreen.programme import FILE_NAME

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE_NAME
    try:
        with path.open("xb") as file:
            file.write((files("glyscreen.programme") / "template.toml").read_bytes())
    except FileExistsError:
        raise GlyscreenError(f"{path} is there already, and is left as it is.") from None
    note(f"Wrote {path}. Fill it in with a text editor, and run glyscreen in its folder.")
