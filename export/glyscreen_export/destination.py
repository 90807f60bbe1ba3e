"""Where an export's file goes."""

from pathlib import Path

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import Place, refuse_overwriting


def output_file(output: Path, usual_name: str, *other_endings: str, model: Place = None) -> Path:
    """`output` if it is named as this kind of file, or `usual_name` inside it if it is a folder."""
    endings = (Path(usual_name).suffix, *other_endings)
    if output.is_dir() or not (output.suffix or output.exists()):
        output /= usual_name
    elif output.suffix not in endings:
        raise GlyscreenError(
            f"{output} is the wrong kind of file. End it with {' or '.join(endings)}, or give a folder."
        )
    refuse_overwriting(output, model)
    return output
