"""`glyscreen evaluate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.cli.options import ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Surveys with blood results.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="The .html page, with its .json beside it, or a folder for them."
        ),
    ] = None,
    model: ModelOption = None,
    weights: Annotated[str | None, typer.Option(metavar="COLUMN", help="The blood sample's survey weights.")] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Count anyone with a blood result, even with fewer tests than others.")
    ] = False,
    card: Annotated[
        Path | None, typer.Option(metavar="PAGE", help="Write the model card as Markdown. Pages then need -o.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON, a line for each file.")] = False,
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
) -> None:
    """Measure a model against blood results, beside the paper risk scores, age and logistic regression."""
    from glyscreen.model import load_model
    from glyscreen_training.evaluation import outputs
    from glyscreen_training.evaluation.run import evaluate_survey, read_for_evaluation
    from glyscreen_training.evaluation.summary import summary

    loaded, options = (
        load_model(model).require_screening("evaluate"),
        read_options(preset, map_file, glucose_unit, ignore_rest),
    )
    planned = outputs.plan(files, output, card, others_read=[model, map_file])
    evaluations = []
    for file in files:
        survey = read_for_evaluation(file, options, weights)
        for note in survey.notes:
            print(note, file=sys.stderr)
        evaluations.append(evaluate_survey(loaded, survey, file.name, weights, everyone))
    outputs.write(planned, loaded, evaluations)
    for figures in evaluations:
        print(outputs.as_json(figures) if as_json else "\n".join([*summary(figures), ""]))
    print(f"Wrote {', '.join(map(str, planned.paths))}.", file=sys.stderr)
