from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli.entering import note
from glyscreen.cli.options import LanguageOption, ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options
from glyscreen.errors import GlyscreenError

if TYPE_CHECKING:
    from glyscreen.programme import Programme


def _option(metavar: str, purpose: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=purpose)  # type: ignore[no-any-return]


def _column(purpose: str) -> typer.models.OptionInfo:
    return _option("COLUMN", purpose)


def _by_name(typed: str, programme: "Programme") -> str:
    from glyscreen.register.sources import column_name

    own = {name: question.column for question in programme.questions for name in (question.name, question.column)}
    return (own | {"month": "month"}).get(typed.casefold()) or column_name(typed)


def command(
    file: Annotated[Path | None, typer.Argument(help="A survey's file or a register. [default: your register]")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path("report.html"),
    referrals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The referral list. [default: beside the page]")
    ] = None,
    since: Annotated[str | None, _option("DATE", "The first day or month, as 2027-01-15 or 2027-01.")] = None,
    until: Annotated[str | None, _option("DATE", "The last day or month.")] = None,
    by: Annotated[
        list[str] | None, _column("Also give results by month, or a column such as village. May be repeated.")
    ] = None,
    counts: Annotated[Path | None, _option("FILE.csv", "Also write exact counts, for a return.")] = None,
    dhis2: Annotated[Path | None, _option("FILE.json", "Also write monthly totals for DHIS2.")] = None,
    weights: Annotated[str | None, _column("The survey's sampling weights.")] = None,
    strata: Annotated[str | None, _column("The survey's strata.")] = None,
    clusters: Annotated[str | None, _column("The survey's clusters (primary sampling units).")] = None,
    contact: Annotated[list[str] | None, _column("Add this to the referral list only, such as a phone number.")] = None,
    title: Annotated[str | None, typer.Option(help="The page's heading, if not the programme's name.")] = None,
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
    lang: LanguageOption = "en",
    model: ModelOption = None,
    *,
    programme: "Programme",
) -> None:
    """Write a report as one printable page, its referral list as a separate file, and counts for a return."""
    from glyscreen.batch.adapting import adapt_advice
    from glyscreen.columns.plan import TOLD
    from glyscreen.columns.reading import ROW
    from glyscreen.files.atomic import write_file
    from glyscreen.files.writing import write_table
    from glyscreen.history.needs import REFERRALS
    from glyscreen.languages import load_language
    from glyscreen.register.listing import DueList
    from glyscreen.register.sources import is_register, people_in
    from glyscreen.report.cohort import OWN_GROUPS, Screened
    from glyscreen.report.counts import write_counts
    from glyscreen.report.dhis2 import check_return, write_dhis2
    from glyscreen.report.page import left_out, render
    from glyscreen.report.period import Period
    from glyscreen.report.prevalence import DesignColumns
    from glyscreen.report.request import check_columns, check_outputs
    from glyscreen.screener import Screener

    by = list(dict.fromkeys(_by_name(name, programme) for name in by or []))
    period, design = Period.typed(since, until), DesignColumns(weights, strata, clusters)
    referrals = referrals or output.with_name(f"{output.stem}-referrals.csv")
    check_columns(by)
    check_outputs(output, [referrals, counts], dhis2, inputs=[file, map_file, model, programme.path])
    if dhis2:
        check_return(programme, period)
    screener, say = Screener(model), load_language(lang)
    screener.model.require_screening("A report")

    further = [*([] if is_register(file) else [ROW]), *(contact or [])]
    # Nobody may have answered a programme's question yet.
    optional = [TOLD, *(question.column for question in programme.questions if question.column in by)]
    needed = [*(name for name in by if name not in (*OWN_GROUPS, *optional)), *design.names()]
    notes: list[str] = []
    options = read_options(preset, map_file, glucose_unit, ignore_rest)
    for_clinic = DueList(say, further, REFERRALS, programme)
    pages = people_in(file, options, notes, [*needed, *further], optional)
    cohort = Screened(pages, screener, for_clinic, [*needed, *optional], period)
    note(*notes, *left_out(cohort))
    # The list comes first: a fault in the survey's design columns must not hold up a referral.
    write_table(referrals, *for_clinic.sheet())
    urgent = sum(row[for_clinic.header.index("need")] == REFERRALS[0] for row in for_clinic.rows)
    note(f"Wrote {referrals}: {len(for_clinic.rows):,} to see a clinic, {urgent:,} of them today. Keep it private.")
    if not cohort.screened_ever and period.is_all_time:
        raise GlyscreenError("there are no screenings to report on.")
    if invalid := cohort.needs("correct").sum():
        note(f"{invalid:,} record(s) need correcting: {'register due' if is_register(file) else 'batch'} shows them.")
    advice = adapt_advice(screener.model, *cohort.flagged_by_own_model())
    heading = title or programme.name or "Diabetes screening report"
    write_file(output, render(cohort, by, design, heading, programme, advice))
    note(f"Wrote {output}: {len(cohort):,} screened.", *advice)
    if counts:
        note(*write_counts(counts, cohort, by))
    if dhis2:
        note(*write_dhis2(dhis2, cohort, programme))
