"""Put the report together as one HTML page that loads nothing."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import jinja2

from glyscreen.errors import GlyscreenError
from glyscreen.history.clock import date_of
from glyscreen.report import quality, results
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import LEAST_GROUP, NOT_RECORDED, POOLED, Grouping
from glyscreen.report.prevalence import DesignColumns, Prevalence

# However many rows share one of these, they are one person or one family.
IDENTIFYING = ("participant_code", "source_id", "household", "record_id", "replaces", "follows")


def check_request(output: Path, by: Sequence[str]) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise GlyscreenError(f"the report is a web page, so {output} must end in .html. A browser prints it as PDF.")
    for name in by:
        if name in IDENTIFYING:
            raise GlyscreenError(f"results by {name} would identify people. Use a column such as village or worker.")


def _has_groups(grouping: Grouping) -> bool:
    """A column that puts most people in small groups is an id of some kind, even if a few of its values are common."""
    sizes = dict(zip(grouping.labels, grouping.count(), strict=True))
    sizes.pop(NOT_RECORDED, 0)
    return bool(2 * sizes.get(POOLED, 0) < sum(sizes.values()))


def _period(cohort: Screened) -> str:
    if not cohort.days or len(cohort) < LEAST_GROUP:
        return ""
    first, last = (f"{day.day} {day:%B %Y}" for day in filter(None, map(date_of, (min(cohort.days), max(cohort.days)))))
    return f"Visits on {first}. " if first == last else f"Visits from {first} to {last}, by the devices' clocks. "


def _footnotes(cohort: Screened, chosen: Sequence[Grouping]) -> Iterator[str]:
    for grouping in chosen:
        if not _has_groups(grouping):
            yield f"There are no results by {grouping.title}: it is empty, or mostly groups under {LEAST_GROUP} people."
    if invalid := int(cohort.needs("correct").sum()):
        yield f"{invalid:,} record(s) need correcting. Anyone whose reading cannot be repeated should see a clinic."
    if cohort.unmatched:
        yield f"{cohort.unmatched:,} clinic finding(s) have no screening with the same code, and are left out."
    model = cohort.screener.model
    yield f"Made by glyscreen with the model {model.version}, whose threshold is {model.settings['threshold']:.1%}."
    if others := cohort.models - {model.version}:
        yield (
            f"Workers used {len(others)} other model(s). Their decisions stand where they were kept; "
            "give --model to use the same one for the rest."
        )


def render(cohort: Screened, by: Sequence[str], design: DesignColumns, title: str) -> str:
    """`cohort` must have kept the columns that `by` and `design` name."""
    if not len(cohort):
        raise GlyscreenError("there are no screenings to report on.")
    chosen = [Grouping.of_text(name.replace("_", " ").capitalize(), cohort.cells[name]).pooled() for name in by]
    groupings = [cohort.by_sex().pooled(), cohort.by_age().pooled(), *chosen]
    groupings = [grouping for grouping in groupings if _has_groups(grouping)]
    source = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(source).render(
        title=title,
        subtitle=f"{_period(cohort)}Screening finds who needs a clinic. It is not a diagnosis.",
        tiles=results.tiles(cohort),
        cascade=results.cascade(cohort),
        strips=results.strips(cohort),
        tables={
            "Results by group": results.by_group(cohort, groupings),
            "Prevalence": Prevalence(cohort, design).grid(groupings),
            "Data quality": quality.by_worker(cohort.visits, cohort.workers),
        },
        notes=list(_footnotes(cohort, chosen)),
    )
