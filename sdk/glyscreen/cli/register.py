"""`glyscreen register`: the screenings kept on this device."""

import inspect
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glyscreen.cli import screen
from glyscreen.cli.options import LanguageOption, ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, MapOption, PresetOption
from glyscreen.cli.screen import RegisterOption, WorkerOption, note
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import CLINIC_OUTCOMES

if TYPE_CHECKING:
    from collections.abc import Iterator

    from glyscreen.register.listing import Sheet
    from glyscreen.register.people import Person
    from glyscreen.register.store import Added
    from glyscreen.screener import Screener

command = typer.Typer(help="Keep screenings, and follow people up.", no_args_is_help=True, rich_markup_mode=None)

OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .jsonl file to write.")]
VillageFilter = Annotated[str | None, typer.Option("--village", help="Only this village.")]
WorkerFilter = Annotated[str | None, typer.Option("--worker", help="Only this worker's people.")]


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"
    FHIR = "fhir"
    REGISTER = "register"


FORMAT_OF_SUFFIX = {
    ".csv": Format.CSV,
    ".xlsx": Format.XLSX,
    ".jsonl": Format.JSONL,
    ".json": Format.FHIR,
    ".sqlite": Format.REGISTER,
}


def add(**options: Any) -> None:
    """Screen one person and save the visit, as `screen --save` does."""
    screen.command(save=True, **options)


_signature = inspect.signature(screen.command)
vars(add)["__signature__"] = _signature.replace(
    parameters=[p for p in _signature.parameters.values() if p.name != "save"]
)
command.command()(add)


def _tally(source: object, added: "Added") -> str:
    erased = f" Left out {added.forgotten:,} of people who were erased." if added.forgotten else ""
    return f"{source}: {added.new:,} new visit(s), {added.known:,} already in the register.{erased}"


@command.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Anything that batch reads; - is stdin.")],
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    id_column: Annotated[str | None, typer.Option(help="The column with the file's own ids. Never names.")] = None,
    model: ModelOption = None,
    register: RegisterOption = None,
) -> None:
    """Add the visits in survey files. Importing one again changes nothing."""
    from glyscreen.columns.options import ReadOptions
    from glyscreen.columns.rows import listed
    from glyscreen.files.atomic import is_database
    from glyscreen.register.importing import rows_of
    from glyscreen.register.sources import VisitFile
    from glyscreen.register.store import open_register

    screener = _screener(model)
    for path in files:
        if is_database(path):
            raise GlyscreenError(f"{path} is a register. Use: glyscreen register merge {path}")
        file = VisitFile(path, ReadOptions(preset, map_file, glucose_unit), id_column=id_column)
        rows = list(rows_of(file, screener))  # before the register is locked
        with open_register(register, create=True) as own:
            added = own.add(rows)
            withdrawn = sorted(code for code in file.refused if own.visits(code))
        note(*file.notes, _tally(path, added))
        if withdrawn:
            note(f"Saved earlier, but now refusing: {listed(withdrawn)}. Erase them with: glyscreen register forget")


def _screener(model: str | None) -> "Screener":
    from glyscreen.screener import Screener

    screener = Screener(model)
    screener.model.require_screening("The register")
    return screener


def _people(register: Path | None, model: str | None, **wanted: str | None) -> "Iterator[Person]":
    from glyscreen.register.listing import among
    from glyscreen.register.people import assess
    from glyscreen.register.store import stored_people

    return among(assess(stored_people(register), _screener(model)), **wanted)


def _put(listing: "Sheet", output: Path | None, model: str | None, without: tuple[str, ...]) -> None:
    """A terminal gets columns that line up, and anything else gets CSV."""
    from glyscreen.files.atomic import refuse_overwriting
    from glyscreen.files.private import write_private
    from glyscreen.register.listing import aligned

    refuse_overwriting(output, model)
    rows = list(listing.rows)
    if output is None and os.isatty(1):
        sys.stdout.writelines(f"{line}\n" for line in aligned(listing.header, rows, without))
    else:
        write_private(output, listing.header, rows)
    note(f"{len(rows):,} {'person' if len(rows) == 1 else 'people'}.")


@command.command("list")
def list_people(
    village: VillageFilter = None,
    worker: WorkerFilter = None,
    output: OutputOption = None,
    model: ModelOption = None,
    register: RegisterOption = None,
) -> None:
    """List everyone, one line each."""
    from glyscreen.register.listing import everyone

    _put(everyone(_people(register, model, village=village, worker=worker)), output, model, ())


@command.command()
def due(
    village: VillageFilter = None,
    worker: WorkerFilter = None,
    output: OutputOption = None,
    lang: LanguageOption = "en",
    model: ModelOption = None,
    register: RegisterOption = None,
) -> None:
    """List who needs a clinic, a test or a recheck. The most urgent come first."""
    from glyscreen.languages import load_language
    from glyscreen.register.due import need
    from glyscreen.register.listing import due_list

    needs = filter(None, map(need, _people(register, model, village=village, worker=worker)))
    _put(due_list(needs, load_language(lang)), output, model, ("action", "readings", "why"))


@command.command()
def outcome(
    code: Annotated[str, typer.Argument(help="The participant code.")],
    finding: Annotated[str, typer.Argument(help=f"One of: {', '.join(CLINIC_OUTCOMES)}.")],
    worker: WorkerOption = None,
    register: RegisterOption = None,
) -> None:
    """Record what the clinic found. It settles the person's referrals so far."""
    from glyscreen.register.entry import save_outcome
    from glyscreen.register.store import open_register

    finding = finding.strip().lower().replace("-", "_").replace(" ", "_")
    if finding not in CLINIC_OUTCOMES:
        raise GlyscreenError(f"{finding!r} is not a finding. Give one of: {', '.join(CLINIC_OUTCOMES)}.")
    with open_register(register) as own:
        is_known = save_outcome(own, code, finding, worker)
    note(f"Saved {finding} for {code}." + ("" if is_known else " Their screening is not in this register yet."))


@command.command()
def merge(
    files: Annotated[list[Path], typer.Argument(metavar="REGISTER...", help="Other devices' register files.")],
    register: RegisterOption = None,
) -> None:
    """Add other registers' visits and erasures to this one. The order makes no difference."""
    from glyscreen.files.atomic import is_database
    from glyscreen.register.store import open_register

    for path in files:
        if path.exists() and not is_database(path):
            raise GlyscreenError(f"{path} is not a register. For a survey's file, use: glyscreen register import")
        with open_register(path) as other, open_register(register, create=True) as own:
            added, erased = own.merge(other)
        note(_tally(path, added), *([f"Erased {erased:,} visit(s) of people forgotten there."] if erased else []))


@command.command()
def export(
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.")] = None,
    kind: Annotated[
        Format | None, typer.Option("--format", help="fhir is an R4 bundle, and register a copy to merge elsewhere.")
    ] = None,
    register: RegisterOption = None,
) -> None:
    """Write every visit. The format follows the file's suffix: .csv, .xlsx, .jsonl, .json (FHIR) or .sqlite."""
    from glyscreen.files.private import private_file, write_private
    from glyscreen.register.listing import every_visit
    from glyscreen.register.store import open_register

    named = FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
    if kind and kind != named and (named or kind not in (Format.CSV, Format.FHIR)):
        suffix = next(suffix for suffix, its in FORMAT_OF_SUFFIX.items() if its == kind)
        raise GlyscreenError(f"--format {kind} needs -o with a name that ends in {suffix}.")
    with open_register(register) as own:
        if (kind or named) == Format.FHIR:
            from glyscreen.register.fhir import write_bundle

            with private_file(output) as file:
                write_bundle(file, _people(register, None))
        elif named == Format.REGISTER:
            with private_file(output) as file:
                file.write(own.snapshot())
        else:
            write_private(output, *every_visit(own.people()))


@command.command()
def forget(
    codes: Annotated[list[str], typer.Argument(metavar="CODE...", help="Participant codes.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    register: RegisterOption = None,
) -> None:
    """Erase people for good. Any register that later merges this one erases them too."""
    from glyscreen.columns.visits import code_key
    from glyscreen.history.codes import read_code
    from glyscreen.register.people import sharers
    from glyscreen.register.store import open_register

    with open_register(register) as own:
        for code in codes:
            visits = own.visits(code_key(code))
            if not (visits or read_code(code) or own.is_forgotten(code_key(code))):
                raise GlyscreenError(f"{code!r} is not a valid code, nor one in the register. Nobody was erased.")
            if visits and len(sharers(visits)) > 1 and not yes:
                raise GlyscreenError(f"different people share the code {code}. To erase them all, add --yes.")
        if os.isatty(0) and not yes:
            typer.confirm(f"Erase {', '.join(codes)}? This cannot be undone.", abort=True, err=True)
        erased = own.forget(map(code_key, codes))
    note(f"Erased {erased:,} visit(s). Earlier exports and copies still hold them: delete or replace those.")
