"""An evaluation as one HTML page."""

from typing import Any

import numpy as np

from glyscreen_training.evaluation import tables
from glyscreen_training.evaluation.bootstrap import with_interval
from glyscreen_training.evaluation.figures import LABELS, Figures
from glyscreen_training.pages import COLOURS, Page

COLOUR = dict(zip(LABELS, COLOURS, strict=False))
GUIDE = {"color": "#999999", "linewidth": 0.8, "linestyle": "--"}


def evaluation_page(figures: Figures) -> Page:
    model = figures["scores"]["model"]
    page = Page(
        f"Evaluation of {figures['model']} on {figures['data']}",
        f"Testing {model['share_tested']['value']:.0%} of these adults, the model finds "
        f"{model['sensitivity']['value']:.0%} of those with undiagnosed diabetes. "
        f"Its AUC is {with_interval(model['auc'], '.3f')}.",
    )
    page.section("Who was evaluated")
    page.bullets(tables.who(figures))

    page.section("Who is ranked first")
    page.table(*tables.ranking(figures))
    with page.figure(
        "Left: ROC curves, with a dot at each cut-off. Right: decision curves. Net benefit is cases found less "
        "needless tests, each weighted by the odds of the risk at which a test is worth doing.",
        columns=2,
        size=(10, 4.4),
    ) as (left, right):
        _draw_roc(left, figures)
        _draw_decision(right, figures)
    page.text("An item that is unavailable or unanswered earns no points, which can handicap a paper score.")
    page.bullets(tables.unavailable(figures))

    page.section("The whole path")
    for table in tables.path(figures):
        page.table(*table)

    page.section("Cases found and strips used")
    page.table(*tables.missed(figures))
    page.table(*tables.yields(figures))

    page.section("Calibration, with each kit")
    page.table(*tables.kits(figures))
    with page.figure(
        "Observed against predicted risk in groups of equal size, with 95 % intervals. "
        "Points above the line are risks that the model puts too low.",
        rows=2,
        columns=3,
        size=(10, 6),
    ) as panels:
        _draw_calibration(panels, figures["kits"])

    page.section("By sex and age")
    page.table(*tables.groups(figures))
    page.table(*tables.baselines_by_group(figures))
    return page


def _line(name: str) -> dict[str, Any]:
    emphasis = {"linewidth": 2.2, "zorder": 3} if name == "model" else {"linewidth": 1.1}
    return {"label": LABELS[name], "color": COLOUR[name], **emphasis}


def _draw_roc(axes: Any, figures: Figures) -> None:
    axes.plot([0, 1], [0, 1], **GUIDE)
    for name, curve in figures["curves"]["roc"].items():
        axes.plot(curve["false_positive_rate"], curve["sensitivity"], **_line(name))
        if name == "model" or name in figures["cut_offs"]:
            score = figures["scores"][name]
            axes.plot(
                1 - score["specificity"]["value"], score["sensitivity"]["value"], "o", color=COLOUR[name], zorder=4
            )
    axes.set(xlabel="1 - specificity", ylabel="Sensitivity", title="ROC")
    axes.legend(loc="lower right")


def _draw_decision(axes: Any, figures: Figures) -> None:
    curves = figures["curves"]["decision"]
    for name, benefit in curves["net_benefit"].items():
        style = {"label": "Test everyone", **GUIDE} if name == "everyone" else _line(name)
        axes.plot(np.multiply(curves["thresholds"], 100), np.multiply(benefit, 1000), **style)
    axes.axhline(0, color="black", linewidth=0.8, label="Test nobody")
    best = 1000 * figures["prevalence"]["value"]
    axes.set(
        xlabel="Risk at which a test is worth doing (%)",
        ylabel="Net benefit per 1,000 adults",
        ylim=(-0.15 * best, 1.05 * best),
        title="Decision curves",
    )
    axes.legend(loc="upper right")


def _draw_calibration(panels: Any, kits: Figures) -> None:
    top = 105 * max(max(entry["curve"]["high"] + entry["curve"]["predicted"]) for entry in kits.values())
    for axes, (kit, entry) in zip(panels.flat, kits.items(), strict=True):
        predicted, observed, low, high = np.multiply(list(entry["curve"].values()), 100)
        axes.plot([0, top], [0, top], **GUIDE)
        axes.vlines(predicted, low, high, linewidth=0.8)
        axes.plot(predicted, observed, "o-", markersize=3.5, linewidth=1)
        axes.set(
            title=tables.kit_label(kit), xlim=(0, top), ylim=(0, top), xlabel="Predicted (%)", ylabel="Observed (%)"
        )
        axes.label_outer()
