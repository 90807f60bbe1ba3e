"""Put the report together as one HTML page that loads nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import jinja2
import numpy as np

from glyscreen.errors import listed
from glyscreen.files.block import Column
from glyscreen.history.clock import UNDATED, date_of
from glyscreen.languages import load_language
from glyscreen.programme import Programme
from glyscreen.report import progress, quality, results, tables
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import JOINED, LEAST_GROUP, MONTH, NOT_RECORDED, POOLED, Grouping
from glyscreen.report.layout import Bars, Cell, Content, Grid, Trend
from glyscreen.report.period import in_words
from glyscreen.report.prevalence import DesignColumns, PressurePrevalence, Prevalence


def _grouping(cohort: Screened, name: str, programme: Programme) -> Grouping:
    question = next((question for question in programme.questions if question.column == name), None)
    if question is None:
        return cohort.people.grouping(name).pooled()
    say, answers = load_language(), cohort.people.text(name)
    if question.kind == "number":
        return Grouping.of_numbers(question.label(say), answers).pooled()
    options = question.options(say)
    worded = Column([options.get(question.stored(text) or "", text) for text in answers.texts], answers.index)
    return replace(Grouping.of_text(name, worded).pooled(), title=question.label(say))


def _has_groups(grouping: Grouping) -> bool:
    """A column that puts most people in small groups is an id of some kind, even if a few of its values are common."""
    sizes = dict(zip(grouping.labels, grouping.count(), strict=True))
    sizes.pop(NOT_RECORDED, 0)
    is_one_pool = len(sizes) == 1 and JOINED in next(iter(sizes))
    small = sum(size for label, size in sizes.items() if label == POOLED or size < LEAST_GROUP)
    return bool(2 * small < sum(sizes.values())) and not is_one_pool


def _when(cohort: Screened) -> str:
    period, days = cohort.period, cohort.visits["day"][cohort.visits["day"] > UNDATED]
    if not period.is_all_time:
        ends = [f"{word} {in_words(day)}" for word, day in (("from", period.since), ("up to", period.until)) if day]
        waiting = cohort.waiting_elsewhere
        others = f"The referral list has {waiting:,} more from outside this period. " if waiting else ""
        return f"People screened {' '.join(ends)}, and what has become of them since. {others}"
    if not len(days) or len(cohort) < LEAST_GROUP:
        return ""
    first, last = map(in_words, filter(None, map(date_of, (int(days.min()), int(days.max())))))
    return f"Visits on {first}. " if first == last else f"Visits from {first} to {last}, by the devices' clocks. "


def _models(cohort: Screened) -> Iterator[str]:
    answered = np.flatnonzero(cohort.visits["answered"])
    seen = cohort.visits.text("own seen_model").take(answered)
    uses = dict(zip(seen.texts, np.bincount(seen.index, minlength=len(seen.texts)).tolist(), strict=True))
    undecided = uses.pop("", 0)
    if names := sorted(filter(uses.get, uses), key=lambda name: (-uses[name], name)):
        yield (
            f"Models that workers used, by visits: {listed([f'{name} ({uses[name]:,})' for name in names])}. "
            "A screening that was imported without a result counts under the model that scored it then."
        )
    if undecided:
        model = cohort.screener.model
        yield (
            f"{undecided:,} visit(s) name no model. Where they hold no decision, the model {model.version} gives it, "
            f"with a threshold of {model.settings['threshold']:.1%}."
        )


def left_out(cohort: Screened) -> Iterator[str]:
    if cohort.unmatched:
        yield f"{cohort.unmatched:,} clinic finding(s) have no screening with the same code, and are left out."
    if cohort.undated_visits and not cohort.period.is_all_time:
        yield f"{cohort.undated_visits:,} visit(s) have no believable date, and so fall in no period."


def _footnotes(cohort: Screened, chosen: Sequence[Grouping]) -> Iterator[str]:
    for grouping in chosen:
        if not _has_groups(grouping):
            yield f"There are no results by {grouping.title}: it is empty, or its groups are too small to show."
    if invalid := int(cohort.needs("correct").sum()):
        yield f"{invalid:,} record(s) need correcting. Anyone whose reading cannot be repeated should see a clinic."


def _sections(
    cohort: Screened, groupings: Sequence[Grouping], design: DesignColumns, programme: Programme
) -> Iterator[tuple[str, Content | None]]:
    has_pressures, villages = results.has_pressures(cohort), cohort.people.grouping("village").pooled()
    yield "From screening to diagnosis", results.cascade(cohort)
    if has_pressures:
        yield "Blood pressure", results.pressure_cascade(cohort)
        yield "Care for blood pressure", results.pressure_care(cohort)
    yield "Waiting for a clinic", progress.open_referrals(cohort)
    yield "Glucose strips", progress.strips(cohort, programme.strips)
    if len(cohort) >= LEAST_GROUP:
        yield "Screened each week", progress.weekly(cohort)
        yield "Coverage by village", progress.coverage(cohort, programme, villages if _has_groups(villages) else None)
    diabetes, by_group = Prevalence(cohort, design), tables.Tables(cohort, groupings)
    shares = "Percentages are of those screened, and are not prevalences."
    if any(grouping.title == MONTH for grouping in groupings):
        shares += " A month's row follows those screened in it, so it can differ from that month's return."
    yield "Results by group", by_group.counts(tables.RESULTS, f"{shares} In range means in the diabetes range.")
    if groupings and (has_pressures or cohort["referred"].any()):
        headings = (tables.PRESSURE if has_pressures else {}) | tables.FOLLOW_UP
        heading = "Blood pressure and referrals by group" if has_pressures else "Referrals by group"
        yield heading, by_group.counts(headings, f"{shares} The last two columns are of referrals for any reason.")
    yield "Prevalence of diabetes", by_group.estimates(diabetes)
    if has_pressures:
        yield "Prevalence of raised blood pressure", by_group.estimates(PressurePrevalence(cohort, diabetes))
    yield "Data quality", quality.by_worker(cohort.visits)


def render(
    cohort: Screened,
    by: Sequence[str],
    design: DesignColumns,
    title: str,
    programme: Programme = Programme(),  # noqa: B008
    advice: Sequence[str] = (),
) -> str:
    """`cohort` must have kept the columns that `by` and `design` name."""
    sections: dict[str, Content | None]
    if len(cohort) < LEAST_GROUP and not cohort.period.is_all_time:
        tiles, notes = [Cell(f"{len(cohort):,}", "screened")], []
        sections = {"Results": f"With fewer than {LEAST_GROUP} people in this period, results could identify someone."}
    else:
        chosen = {name: _grouping(cohort, name, programme) for name in dict.fromkeys(("sex", "age", *by))}
        tiles, notes = results.tiles(cohort), [*_footnotes(cohort, [chosen[name] for name in by]), *advice]
        sections = dict(_sections(cohort, list(filter(_has_groups, chosen.values())), design, programme))
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["number"] = "{:,}".format
    kinds = {Grid: "table", Bars: "bars", Trend: "trend", str: "notice"}
    return environment.get_template("page.html.jinja").render(
        title=title,
        subtitle=f"{_when(cohort)}Screening finds who needs a clinic. It is not a diagnosis.",
        tiles=tiles,
        sections=[(heading, kinds[type(content)], content) for heading, content in sections.items() if content],
        notes=[*notes, *left_out(cohort), *_models(cohort), "Made by glyscreen."],
    )
