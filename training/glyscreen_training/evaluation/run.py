"""Evaluate a model on a survey's file."""

import json
from pathlib import Path

from glyscreen.columns.options import ReadOptions
from glyscreen.errors import GlyscreenError
from glyscreen.model import Model
from glyscreen.statistics.path import whole_path
from glyscreen.statistics.population import evaluable
from glyscreen.statistics.sampling import survey_sample
from glyscreen.statistics.survey import Survey, read_people
from glyscreen_training.evaluation.figures import Figures, evaluate_model


def read_for_evaluation(path: Path, options: ReadOptions, weights: str | None) -> Survey:
    survey = read_people(path, options, optional=[weights] if weights else [])
    if weights and survey.column(weights) is None:
        raise GlyscreenError(f"{path} has no column {weights!r} to take weights from.")
    return survey


def evaluate_survey(
    model: Model, survey: Survey, name: str, weights: str | None = None, everyone: bool = False
) -> Figures:
    """`evaluate_model` on those who can be evaluated, with an account of who they are. `weights` names a column."""
    sample = survey_sample(model, survey, weights)
    try:
        people = evaluable(survey.answers, sample, everyone)
    except GlyscreenError as error:
        raise GlyscreenError(f"{name}: {error}") from error
    history = json.dumps([model.card.get("adapted"), model.card.get("trained_on")], ensure_ascii=False)
    return {
        "data": name,
        "seen_before": name in history,
        "population": people.description,
        **evaluate_model(model, people.answers, people.is_case, people.weights),
        "path": whole_path({"model": model}, people.answers, people.is_case, people.weights),
    }
