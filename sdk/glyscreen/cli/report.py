from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.entering import note
from glyscreen.cli.options import LanguageOption, ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options


def _column(purpose: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="COLUMN", help=purpose)  # type: ignore[no-any-return]


def command(
    file: Annotated[Path | None, typer.Argument(help="A survey's file or a register. [default: your register]")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path("report.html"),
    referrals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The referral list. [default: beside the page]")
    ] = None,
    by: Annotated[list[str] | None, _column("Also give results by this, such as village. May be repeated.")] = None,
    weights: Annotated[str | None, _column("Sampling weights for the blood sample.")] = None,
    strata: Annotated[str | None, _column("The survey's strata.")] = None,
    clusters: Annotated[str | None, _column("The survey's clusters (primary sampling units).")] = None,
    contact: Annotated[list[str] | None, _column("Add this to the referral list only, such as a phone number.")] = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Diabetes screening report",
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
    lang: LanguageOption = "en",
    model: ModelOption = None,
) -> None:
    """Write a survey's report as one printable page, and its referral list as a separate file."""
    from glyscreen.columns.plan import TOLD
    from glyscreen.columns.reading import ROW
    from glyscreen.files.atomic import refuse_overwriting, write_file
    from glyscreen.files.writing import write_table
    from glyscreen.history.needs import REFERRALS
    from glyscreen.languages import load_language
    from glyscreen.register.listing import DueList
    from glyscreen.register.sources import column_name, is_register, people_in
    from glyscreen.report.cohort import Screened
    from glyscreen.report.page import check_request, render
    from glyscreen.report.prevalence import DesignColumns
    from glyscreen.screener import Screener

    by, contact, design = list(map(column_name, by or [])), contact or [], DesignColumns(weights, strata, clusters)
    referrals = referrals or output.with_name(f"{output.stem}-referrals.csv")
    check_request(output, by)
    refuse_overwriting(output, file, map_file, model)
    refuse_overwriting(referrals, file, map_file, model)
    screener, say = Screener(model), load_language(lang)
    screener.model.require_screening("A report")

    further = [*([] if is_register(file) else [ROW]), *contact]
    notes: list[str] = []
    pages = people_in(
        file, read_options(preset, map_file, glucose_unit, ignore_rest), notes, [*by, *design.names(), *further], [TOLD]
    )
    for_clinic = DueList(say, further, REFERRALS)
    cohort = Screened(pages, screener, for_clinic, [*by, *design.names(), TOLD])
    note(*notes)
    # The list comes first: a fault in the survey's design columns must not hold up a referral.
    write_table(referrals, *for_clinic.sheet())
    urgent = cohort.needs("clinic_today").sum()
    note(f"Wrote {referrals}: {len(for_clinic.rows):,} to see a clinic, {urgent:,} of them today. Keep it private.")
    if invalid := cohort.needs("correct").sum():
        note(f"{invalid:,} record(s) need correcting: {'register due' if is_register(file) else 'batch'} shows them.")
    write_file(output, render(cohort, by, design, title))
    note(f"Wrote {output}: {len(cohort):,} screened.")
