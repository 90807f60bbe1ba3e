"""The register as FHIR R4 transaction bundles, each of which a server can take alone."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from glyscreen.files.atomic import refuse_overwriting, replacing
from glyscreen.files.writing import private_file
from glyscreen.register.fhir.entries import Group, groups
from glyscreen.register.store import Register
from glyscreen.screener import Screener

MOST_ENTRIES = 500


def _parts(people: Iterable[Group], most_entries: int) -> Iterator[list[str]]:
    """A person is divided only if they would not fit in an empty part."""
    part: list[str] = []
    for head, pieces in people:
        if part and len(part) + len(head) + sum(map(len, pieces)) > most_entries:
            yield part
            part = []
        part += head
        for piece in pieces:
            if len(part) + len(piece) > most_entries:
                yield part
                part = [*head]
            part += piece
    yield part


def bundles(register: Register, screener: Screener, most_entries: int = MOST_ENTRIES) -> Iterator[bytes]:
    """At least one, each as a line of JSON."""
    for part in _parts(groups(register, screener), most_entries):
        entries = f',"entry":[{",".join(part)}]' if part else ""  # FHIR forbids an empty array
        yield f'{{"resourceType":"Bundle","type":"transaction"{entries}}}\n'.encode()


def _earlier_export(output: Path) -> list[Path]:
    name = re.compile(rf"{re.escape(output.stem)}(\.part\d{{4,}})?{re.escape(output.suffix)}")
    return [path for path in output.parent.iterdir() if name.fullmatch(path.name)]


def write_bundles(output: Path | None, register: Register, screener: Screener) -> list[Path]:
    """Write `output`, or numbered parts in its place, and give their names. A pipe gets one bundle to a line."""
    if output is None or str(output) == "-" or (output.exists() and not output.is_file()):
        with private_file(output) as file:
            file.writelines(bundles(register, screener))
        return []
    refuse_overwriting(output)
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".glyscreen-", dir=output.parent) as folder:
        drafts = []
        for number, bundle in enumerate(bundles(register, screener), 1):
            drafts.append(Path(folder, f"{output.stem}.part{number:04}{output.suffix}"))
            with replacing(drafts[-1], private=True) as file:
                file.write(bundle)
        # A file left from the last export would bring back what has since been corrected or erased.
        for path in _earlier_export(output):
            path.unlink()
        return [draft.replace(output.with_name(draft.name) if len(drafts) > 1 else output) for draft in drafts]
