"""Where an evaluation's files go, settled before any work is done, and writing them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import refuse_overwriting, write_file
from glyscreen.model import Model
from glyscreen_training.evaluation.card import card_page
from glyscreen_training.evaluation.figures import Figures
from glyscreen_training.evaluation.page import evaluation_page


class OutputPlan(NamedTuple):
    reports: list[tuple[Path, Path]]
    """Each survey's HTML page and JSON file."""
    card: Path | None

    @property
    def paths(self) -> list[Path]:
        return [*(path for report in self.reports for path in report), *filter(None, [self.card])]


def plan(
    surveys: Sequence[Path], output: Path | None, card: Path | None, others_read: Sequence[str | Path | None]
) -> OutputPlan:
    if output and output.suffix.lower() in (".html", ".json"):
        named = [output] * len(surveys)
    else:
        named = [Path(output or "", f"{survey.stem}-evaluation.html") for survey in surveys if output or not card]
    planned = OutputPlan([(path.with_suffix(".html"), path.with_suffix(".json")) for path in named], card)
    for path in planned.paths:
        refuse_overwriting(path, *surveys, *others_read)
        if planned.paths.count(path) > 1:
            raise GlyscreenError(f"{path} would be written twice. Give -o a folder, and the files different names.")
    return planned


def write(planned: OutputPlan, model: Model, evaluations: Sequence[Figures]) -> None:
    for (page, data), figures in zip(planned.reports, evaluations, strict=False):
        evaluation_page(figures).write(page)
        write_file(data, as_json(figures) + "\n")
    if planned.card:
        write_file(planned.card, card_page(model, evaluations))


def as_json(figures: Figures) -> str:
    return json.dumps(figures, allow_nan=False)
