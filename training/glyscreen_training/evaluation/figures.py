"""Every figure of an evaluation, from coded answers, as plain data that is ready for JSON."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from glyscreen.adapt.calibration import logit
from glyscreen.decision.checked import Checked, checked_answers
from glyscreen.decision.outcome import Mask, without
from glyscreen.errors import GlyscreenError
from glyscreen.model import Model
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.statistics.paper_scores import PAPER_SCORES
from glyscreen_training.evaluation import curves
from glyscreen_training.evaluation.bootstrap import Bootstrap, Interval, interval
from glyscreen_training.evaluation.logistic import FOLDS, out_of_fold_risk
from glyscreen_training.screening.field_conditions import KITS

FORMAT_VERSION = 1
LABELS = {
    "model": "This model",
    **{name: score.label for name, score in PAPER_SCORES.items()},
    "age": "Age alone",
    "logistic": "Logistic regression",
}
AGE_BANDS = {"age 18-39": (18, 40), "age 40-59": (40, 60), "age 60+": (60, np.inf)}

Figures = dict[str, Any]


def evaluate_model(model: Model, answers: Floats, is_case: Mask, weights: Floats | None = None) -> Figures:
    """Judge a model on people who all get a risk and all have a known outcome. Blood results in `answers` are unread.

    A figure is an `Interval`. With weights, counts of people missed are weighted too, to a mean weight of 1.
    """
    is_case = np.asarray(is_case, bool)
    cases, people = int(is_case.sum()), len(is_case)
    if min(cases, people - cases) < FOLDS:
        raise GlyscreenError(
            f"{cases} of the {people} people who can be evaluated are in the diabetes range. Evaluation needs at "
            f"least {FOLDS} who are and {FOLDS} who are not. Test more people, or check the glucose unit."
        )
    judge = _Judge(is_case, np.ones(people) if weights is None else weights)
    weights, checked = judge.bootstrap.weights, checked_answers(answers)
    risk, flagged = _screened(model, answers)
    papers = {name: score.points(checked) for name, score in PAPER_SCORES.items()}
    fitted = {"age": checked["age"], "logistic": out_of_fold_risk(checked, is_case, weights)}
    scores = {"model": risk, **papers, **fitted}
    paper_flags = {name: points >= PAPER_SCORES[name].cut_off for name, points in papers.items()}
    tested = {"model": flagged, **paper_flags, **{name: judge.as_many(scores[name], flagged) for name in fitted}}
    aucs = {name: judge.auc(score) for name, score in scores.items()}

    by_score = {
        name: {"auc": interval(aucs[name]), "model_auc_gain": interval(aucs["model"] - aucs[name])}
        | judge.yields(tested[name], judge.everyone)
        for name in scores
    }
    return {
        "format": FORMAT_VERSION,
        "model": model.version,
        "threshold": model.settings["threshold"],
        "people": people,
        "cases": cases,
        "prevalence": judge.bootstrap.share(is_case, judge.everyone),
        "scores": by_score,
        "cut_offs": {name: score.cut_off for name, score in PAPER_SCORES.items()},
        "unavailable": {name: score.unavailable(checked) for name, score in PAPER_SCORES.items()},
        "missed_testing_as_many": {name: _missed(judge, name, paper_flags[name], scores) for name in papers},
        "calibration": judge.calibration(risk),
        "kits": {kit: _kit(judge, *_screened(model, without(answers, lacks))) for kit, lacks in KITS.items()},
        "groups": {
            name: _group(judge, among, scores, flagged) for name, among in _groups(checked).items() if among.any()
        },
        "curves": {
            "roc": {name: curves.roc(score, is_case, weights) for name, score in scores.items()},
            "decision": curves.decision({"model": risk, "logistic": scores["logistic"]}, paper_flags, is_case, weights),
        },
    }


def headline(figures: Figures) -> Figures:
    """The few figures that a model's own card carries."""

    def values(entries: Figures, *names: str) -> Figures:
        return {name: entries[name]["value"] for name in names}

    scores, as_many = figures["scores"], figures["missed_testing_as_many"]["ada"]
    return {
        "people": figures["people"],
        "cases": figures["cases"],
        **values(scores["model"], "auc", "sensitivity", "specificity", "share_tested", "strips_per_case"),
        "auc_interval": [scores["model"]["auc"][end] for end in ("low", "high")],
        **values(figures["calibration"], "observed_over_expected", "slope"),
        "auc_of_baselines": {name: score["auc"]["value"] for name, score in scores.items() if name != "model"},
        "missed_testing_as_many_as_ada": values(as_many["missed"], "model", "ada"),
    }


class _Judge:
    """`tested` is 1 or 0 for each person, or a fraction for those tied at a cut-off."""

    def __init__(self, is_case: Mask, weights: Floats) -> None:
        self.is_case = is_case
        self.bootstrap = Bootstrap(weights)
        self.everyone = np.ones(len(is_case), bool)

    def auc(self, scores: Floats) -> Floats:
        return self.bootstrap.auc(scores, self.is_case, self.everyone)

    def as_many(self, scores: Floats, other: Mask) -> Floats:
        """Test the highest scores until as many are tested as by `other`."""
        weights = self.bootstrap.weights
        _, level = np.unique(-scores, return_inverse=True)
        at_level = np.bincount(level, weights)
        return np.asarray(np.clip((weights @ other - np.cumsum(at_level)) / at_level + 1, 0, 1)[level])

    def yields(self, tested: NDArray[Any], among: Mask) -> dict[str, Interval]:
        bootstrap, is_case, untested = self.bootstrap, self.is_case, 1.0 - tested
        return {
            "share_tested": bootstrap.share(tested, among),
            "sensitivity": bootstrap.share(tested, among & is_case),
            "specificity": bootstrap.share(untested, among & ~is_case),
            "positive_predictive_value": bootstrap.share(is_case, among * tested),
            "negative_predictive_value": bootstrap.share(~is_case, among * untested),
            "strips_per_case": interval(bootstrap.ratio(among * tested, among * tested * is_case)),
        }

    def calibration(self, risk: Floats) -> dict[str, Interval]:
        return {
            "observed_over_expected": interval(self.bootstrap.ratio(self.is_case, risk)),
            "slope": interval(self._slope(logit(risk))),
            "brier_score": interval(self.bootstrap.ratio((risk - self.is_case) ** 2, self.everyone)),
        }

    def _slope(self, logits: Floats) -> Floats:
        """Each resample is one Newton step from the sample's own fit."""
        if np.ptp(logits) < 1e-9:
            return np.array([np.nan])
        weights, design = self.bootstrap.weights, np.column_stack([logits, np.ones(len(logits))])
        fit = LogisticRegression(C=1e6, tol=1e-8, max_iter=500).fit(design[:, :1], self.is_case, weights)
        fitted = fit.predict_proba(design[:, :1])[:, 1]
        inverse = np.linalg.pinv(design.T * (weights * fitted * (1 - fitted)) @ design)
        return np.asarray(fit.coef_[0, 0] + self.bootstrap.total(design @ inverse[0] * (self.is_case - fitted)))


def _screened(model: Model, answers: Floats) -> tuple[Floats, Mask]:
    """The risk, and who gets a strip: those over the threshold, and the unwell."""
    risk, flagged = evaluate(model.program.only(["risk", "guide.flagged"]), answers, model.settings).T
    if (risk < 0).any():
        raise GlyscreenError("only adults of known sex who are neither pregnant nor diagnosed can be evaluated.")
    return risk, flagged > 0


def _missed(judge: _Judge, paper: str, paper_flags: Mask, scores: dict[str, Floats]) -> Figures:
    tested = {paper: paper_flags} | {
        name: judge.as_many(scores[name], paper_flags) for name in ("model", "logistic", "age")
    }
    cases = judge.bootstrap.weights @ judge.is_case
    missed = {
        name: cases * judge.bootstrap.ratio((1.0 - who) * judge.is_case, judge.is_case) for name, who in tested.items()
    }
    return {
        "tested": round(float(judge.bootstrap.weights @ paper_flags)),
        "missed": {name: interval(count) for name, count in missed.items()},
        "fewer_missed_by_model": interval(missed[paper] - missed["model"]),
    }


def _kit(judge: _Judge, risk: Floats, flagged: Mask) -> Figures:
    return {
        "auc": interval(judge.auc(risk)),
        "share_tested": judge.bootstrap.share(flagged, judge.everyone),
        "sensitivity": judge.bootstrap.share(flagged, judge.is_case),
        **judge.calibration(risk),
        "curve": curves.calibration(risk, judge.is_case, judge.bootstrap.weights),
    }


def _groups(checked: Checked) -> dict[str, Mask]:
    age = checked["age"]
    bands = {name: (age >= low) & (age < high) for name, (low, high) in AGE_BANDS.items()}
    return {"women": checked["sex"] == 0, "men": checked["sex"] == 1, **bands}


def _group(judge: _Judge, among: Mask, scores: dict[str, Floats], flagged: Mask) -> Figures:
    bootstrap, is_case = judge.bootstrap, judge.is_case
    return {
        "people": int(among.sum()),
        "cases": int((among & is_case).sum()),
        "auc": interval(bootstrap.auc(scores["model"], is_case, among)),
        "auc_of_baselines": {
            name: interval(bootstrap.auc(score, is_case, among)) for name, score in scores.items() if name != "model"
        },
        **judge.yields(flagged, among),
        "observed_over_expected": interval(bootstrap.ratio(is_case & among, scores["model"] * among)),
    }
