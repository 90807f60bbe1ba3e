"""What `glyscreen evaluate` prints."""

from collections.abc import Iterator

from glyscreen_training.evaluation import tables
from glyscreen_training.evaluation.bootstrap import with_interval
from glyscreen_training.evaluation.figures import Figures


def summary(figures: Figures) -> Iterator[str]:
    yield f"{figures['model']} on {figures['data']}, with 95 % intervals"
    yield from tables.who(figures)
    for table in (
        tables.scores(figures, "auc", "share_tested", "sensitivity", "strips_per_case"),
        tables.missed(figures),
        *tables.path(figures),
    ):
        yield f"\n{table.text()}"
    ratio, slope = (with_interval(figures["calibration"][name], ".2f") for name in ("observed_over_expected", "slope"))
    yield f"\nCalibration: observed / expected {ratio}, slope {slope}."
    yield from tables.unavailable(figures)
