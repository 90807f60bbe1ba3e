"""Refuse a request that would identify people or lose a file, before anything is read."""

from collections.abc import Sequence
from pathlib import Path

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import Place, refuse_overwriting
from glyscreen.programme import CONTACT_COLUMNS

# However many rows share one of these, they are one person or one family.
IDENTIFYING = ("participant_code", "source_id", "household", "record_id", "replaces", "follows", *CONTACT_COLUMNS)


def check_columns(by: Sequence[str]) -> None:
    for name in by:
        if name in IDENTIFYING:
            raise GlyscreenError(f"results by {name} would identify people. Use a column such as village or worker.")


def check_outputs(page: Path, tables: Sequence[Path | None], dhis2: Path | None, inputs: Sequence[Place]) -> None:
    if page.suffix.lower() not in (".html", ".htm"):
        raise GlyscreenError(f"the report is a web page, so {page} must end in .html. A browser prints it as PDF.")
    written: set[Path] = set()
    for output in filter(None, (page, *tables, dhis2)):
        refuse_overwriting(output, *inputs)
        if output.resolve() in written:
            raise GlyscreenError(f"{output} is named for two outputs, and one would replace the other.")
        written.add(output.resolve())
