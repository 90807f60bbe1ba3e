"""Read `programme.toml`. Every line of it is optional."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from glyscreen.decision.answers import fold
from glyscreen.decision.fields import FIELD
from glyscreen.errors import GlyscreenError, listed
from glyscreen.interview.questions import GLUCOSE_UNITS
from glyscreen.programme.dhis2 import Dhis2Map, read_dhis2
from glyscreen.programme.entries import Entries
from glyscreen.programme.questions import Question, read_questions
from glyscreen.programme.server import Server, read_server

FILE_NAME = "programme.toml"
MAX_BYTES = 1 << 20
# Columns for a name and a phone number. They are no record's, so no register can hold them.
CONTACT_COLUMNS = ("contact_name", "contact_phone")


@dataclass(frozen=True)
class Village:
    """`people` is how many the programme means to screen there. `clinic` is the one that they are sent to."""

    name: str
    people: int | None = None
    clinic: str = ""
    dhis2: str = ""


@dataclass(frozen=True)
class Programme:
    """`Programme()` is what holds without a file. `model` and `languages` are as `--model` and `--lang` take them."""

    path: Path | None = None
    name: str = ""
    model: str | None = None
    languages: tuple[str, ...] = ()
    glucose_unit: str | None = None
    youngest_age: int = 0
    keep_contacts: bool = False
    strips: int | None = None
    workers: tuple[str, ...] = ()
    clinics: tuple[str, ...] = ()
    villages: tuple[Village, ...] = ()
    questions: tuple[Question, ...] = ()
    server: Server | None = None
    dhis2: Dhis2Map = field(default_factory=Dhis2Map)

    @property
    def pick_lists(self) -> dict[str, tuple[str, ...]]:
        """By record column. An empty list allows any text."""
        villages = tuple(village.name for village in self.villages)
        return {"worker": self.workers, "village": villages, "referred_to": self.clinics}

    def village(self, typed: str) -> Village | None:
        return next((village for village in self.villages if fold(village.name) == fold(typed)), None)

    def usual_clinic(self, village: str) -> str:
        """The village's own, or the only one."""
        own = self.village(village)
        return (own and own.clinic) or (self.clinics[0] if len(self.clinics) == 1 else "")

    def allows(self, column: str, name: str) -> bool:
        return not self.pick_lists[column] or _spelling(self.pick_lists[column], name) is not None

    def picked(self, column: str, typed: str) -> str:
        """The list's own spelling of a worker, a village or a clinic."""
        names = self.pick_lists[column]
        own = _spelling(names, typed) if names and typed else typed
        if own is None:
            raise GlyscreenError(f"{typed!r} is not in {self.path}. Add it there, or give one of: {listed(names)}.")
        return own


def _spelling(names: Iterable[str], typed: str) -> str | None:
    return next((name for name in names if fold(name) == fold(typed)), None)


def _villages(programme: Entries, clinics: tuple[str, ...]) -> Iterator[Village]:
    for name, entries in programme.tables("villages"):
        clinic = entries.text("clinic")
        own = _spelling(clinics, clinic) if clinic else ""
        if own is None:
            raise entries.error("clinic", f"is {clinic}, which is not in the list of clinics")
        yield Village(name, entries.count("people"), own, entries.text("dhis2"))


def _glucose_unit(entries: Entries) -> str | None:
    typed = fold(entries.text("glucose_unit"))
    unit = next((unit for unit, label in GLUCOSE_UNITS.items() if typed in (unit, fold(label))), None)
    if typed and unit is None:
        raise entries.error("glucose_unit", 'must be "mmol" or "mgdl"')
    return unit


def _parsed(path: Path) -> Entries:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GlyscreenError(f"{path} is over the limit of {MAX_BYTES >> 20} MB for a programme file.")
        return Entries(tomllib.loads(path.read_text(encoding="utf-8-sig")), f"{path}: ")
    except OSError as error:
        raise GlyscreenError(f"cannot read {path}: {error.strerror}. Start one with: glyscreen init") from None
    except UnicodeDecodeError:
        raise GlyscreenError(f"{path} is not in UTF-8. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        hint = 'Put text, and any name with a space or an accent, in "straight quotes"'
        raise GlyscreenError(f"{path} is not valid TOML: {error}. {hint}.") from None


def load_programme(path: Path) -> Programme:
    """The files that it names are found from its own folder."""
    path = path / FILE_NAME if path.is_dir() else path
    entries = _parsed(path)

    def beside(name: str) -> str:
        return str(path.parent / name) if Path(name).suffix else name

    clinics = entries.names("clinics")
    programme = Programme(
        path=path,
        name=entries.text("name"),
        model=beside(entries.text("model")) or None,
        languages=tuple(map(beside, entries.names("languages"))),
        glucose_unit=_glucose_unit(entries),
        youngest_age=entries.count("youngest_age", int(FIELD["age"].high)) or 0,
        keep_contacts=bool(entries.get("keep_contacts", bool)),
        strips=entries.count("strips"),
        workers=entries.names("workers"),
        clinics=clinics,
        villages=tuple(_villages(entries, clinics)),
        questions=tuple(read_questions(entries)),
        server=read_server(entries.table("server")),
        dhis2=read_dhis2(entries.table("dhis2")),
    )
    entries.finish()
    return programme
