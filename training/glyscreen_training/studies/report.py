"""What every study's report has: the claims beside our results, the data, and the choices that we had to make."""

from collections.abc import Iterable, Sequence

from glyscreen.errors import GlyscreenError
from glyscreen.text_table import text_table
from glyscreen_training.comparison.catalogue import methods_named
from glyscreen_training.comparison.harness import FOLDS, Dataset, Fold, cross_validate, folds_of
from glyscreen_training.pages import Page, cell_text


class Report(Page):
    def __init__(self, title: str, lead: str) -> None:
        super().__init__(title, lead)
        self._headline: list[str] = []

    def headline(self, header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "") -> None:
        """A table that also goes to the terminal."""
        cells = [[cell_text(value) for value in row] for row in rows]
        self.table(header, cells, caption)
        self._headline.append(text_table(header, cells))

    def summary(self) -> str:
        return "\n\n".join([self.title, *self._headline])

    def describe(self, sample: Dataset) -> None:
        self.text(f"{sample.source}: {sample.summary()}. Inputs: {', '.join(sample.columns)}.")
        self.bullets(sample.notes)

    def choices(self, *choices: str) -> None:
        self.section("Our choices where the paper is silent")
        self.bullets(choices)


def design(sample: Dataset) -> str:
    return f"{sample.repeats} x {FOLDS}-fold cross-validation"


def cross_validated(sample: Dataset, *names: str, repeats: int | None = None) -> dict[str, list[Fold]]:
    """The same folds as `compare` uses, in this process: a second one would spend longer loading than fitting."""
    results, failures = cross_validate(
        methods_named(names), sample, folds_of(sample, FOLDS, repeats or sample.repeats), parallel=False
    )
    for name, cause in failures.items():
        raise GlyscreenError(f"{name} could not be fitted to {sample.source}: {cause}")
    return results
