"""The result of `glyscreen compare`: methods in order of AUC, as text, JSON and a page."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glyscreen.errors import GlyscreenError
from glyscreen.text_table import text_table
from glyscreen_training.comparison import scores
from glyscreen_training.comparison.catalogue import Method
from glyscreen_training.comparison.harness import Dataset, Fold, cross_validate, folds_of
from glyscreen_training.comparison.plots import draw_calibration, draw_roc
from glyscreen_training.comparison.scores import ScoreInterval
from glyscreen_training.pages import Page, cell_text

_HEADER = ("Method", "AUC (95 %)", "Behind", "Accuracy", "Brier", "Slope", "kB", "Fit ms")
_KEY = (
    "Behind: AUC lost to the first method; * marks a gap whose 95 % interval excludes zero.",
    "Brier: mean squared error of the probabilities. Slope: 1 is calibrated, below 1 is overconfident.",
    "kB: the pickled model. Fit ms: median processor time of one fit.",
)
_CURVES = 5


class Ranked(NamedTuple):
    method: str
    title: str
    auc: ScoreInterval
    behind: ScoreInterval
    accuracy: ScoreInterval
    brier: float
    calibration_slope: float
    size_bytes: int
    fit_seconds: float
    training_rows: int

    def cells(self) -> list[str]:
        return [
            self.method,
            str(self.auc),
            f"{self.behind.mean:.3f}{'*' if self.behind.low > 0 else ' '}",
            *map(cell_text, (self.accuracy.mean, self.brier)),
            "–" if math.isnan(self.calibration_slope) else f"{self.calibration_slope:.2f}",
            f"{self.size_bytes / 1000:,.0f}",
            f"{self.fit_seconds * 1000:,.0f}",
        ]


@dataclass(frozen=True)
class Ranking:
    sample: Dataset
    design: str
    entries: list[Ranked]
    results: dict[str, list[Fold]]
    remarks: list[str]

    def text(self) -> str:
        table = text_table(_HEADER, [entry.cells() for entry in self.entries])
        return "\n".join([self.design, "", table, "", *_KEY, *self.remarks])

    def json(self) -> str:
        def plain(value: object) -> object:
            if isinstance(value, ScoreInterval):
                return value._asdict()
            return None if isinstance(value, float) and math.isnan(value) else value

        methods = [{name: plain(value) for name, value in entry._asdict().items()} for entry in self.entries]
        data = {"rows": len(self.sample.y), "inputs": self.sample.columns, "classes": self.sample.classes}
        return json.dumps(data | {"notes": [*self.sample.notes, *self.remarks], "methods": methods}, indent=2)

    def page(self) -> Page:
        page = Page(f"Methods compared on {self.sample.source}", self.design)
        page.text(f"Inputs: {', '.join(self.sample.columns)}.")
        page.bullets(self.sample.notes)
        page.section("Ranking")
        page.table((*_HEADER, "What it is"), [[*entry.cells(), entry.title] for entry in self.entries])
        page.bullets([*_KEY, *self.remarks])
        with page.figure("AUC with its 95 % interval.", size=(9, 0.8 + 0.22 * len(self.entries))) as axes:
            mean, low, high = np.array([entry.auc for entry in self.entries]).T
            axes.errorbar(mean, [entry.title for entry in self.entries], xerr=[mean - low, high - mean], fmt="o")
            axes.set(xlabel="AUC", ylim=(len(mean) - 0.5, -0.5))
        page.section("The leading methods")
        leading = {entry.title: self.results[entry.method] for entry in self.entries[:_CURVES]}
        with page.figure("ROC and calibration curves of the held-out predictions.", columns=2, size=(9, 4)) as axes:
            draw_roc(axes[0], leading)
            draw_calibration(axes[1], leading)
        return page


def rank(methods: Mapping[str, Method], sample: Dataset, folds: int, repeats: int | None) -> Ranking:
    repeats = repeats or sample.repeats
    splits = folds_of(sample, folds, repeats)
    results, failures = cross_validate(methods, sample, splits)
    remarks = [f"{name} could not be fitted: {cause}" for name, cause in failures.items()]
    if not results:
        raise GlyscreenError(" ".join(remarks))
    aucs = {name: np.array([scores.auc(fold) for fold in result]) for name, result in results.items()}
    order = sorted(aucs, key=lambda name: -aucs[name].mean())
    entries = [
        Ranked(
            name,
            methods[name].title,
            scores.interval(aucs[name], folds),
            scores.interval(aucs[order[0]] - aucs[name], folds, floor=-1),
            scores.interval([scores.accuracy(fold) for fold in results[name]], folds),
            scores.brier(results[name]),
            scores.calibration_slope(results[name]),
            int(np.median([fold.size_bytes for fold in results[name]])),
            float(np.median([fold.fit_seconds for fold in results[name]])),
            results[name][0].training_rows,
        )
        for name in order
    ]
    if capped := [f"{e.method} ({e.training_rows:,})" for e in entries if e.training_rows < len(splits[0].train)]:
        remarks.append(f"Trained on a sample of each fold's rows, to bound time and memory: {', '.join(capped)}.")
    counts = np.bincount(sample.y)
    remarks.append(f"Always answering the commonest class has accuracy {counts.max() / counts.sum():.3f}.")
    design = f"{sample.summary()}; {repeats} x {folds}-fold cross-validation."
    return Ranking(sample, design, entries, results, remarks)
