import sys
from pathlib import Path
from typing import Annotated

import typer

from glyscreen.adapt.goal import DEFAULT_RETESTS, DEFAULT_SENSITIVITY, DEFAULT_WASTE, Goal
from glyscreen.cli.options import ModelOption
from glyscreen.cli.reading import GlucoseUnitOption, IgnoreRestOption, MapOption, PresetOption, read_options


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A survey or a register file. Without one, your register.")
    ] = None,
    sensitivity: Annotated[
        float | None,
        typer.Option(
            help=f"The share of cases to find; needs blood results. {DEFAULT_SENSITIVITY} if no goal is given."
        ),
    ] = None,
    budget: Annotated[float | None, typer.Option(help="The share of adults screened who get a strip.")] = None,
    strips: Annotated[int | None, typer.Option(help="The strips in stock, with --people.")] = None,
    people: Annotated[int | None, typer.Option(help="How many people the strips must serve.")] = None,
    retests: Annotated[float, typer.Option(help="With --strips: retests for each first test.")] = DEFAULT_RETESTS,
    waste: Annotated[float, typer.Option(help="With --strips: the share of strips lost.")] = DEFAULT_WASTE,
    audit_share: Annotated[
        float | None, typer.Option(help="The share of the unflagged to test at random. Alone, it needs no data.")
    ] = None,
    weights: Annotated[str | None, typer.Option(metavar="COLUMN", help="Sampling weights of those tested.")] = None,
    model: ModelOption = None,
    preset: PresetOption = None,
    map_file: MapOption = None,
    glucose_unit: GlucoseUnitOption = None,
    ignore_rest: IgnoreRestOption = False,
) -> None:
    """Fit the threshold and calibration to a local population."""
    from glyscreen.adapt.fit import adapt, set_audit_share
    from glyscreen.adapt.summary import summary
    from glyscreen.files.atomic import refuse_overwriting
    from glyscreen.model import load_model
    from glyscreen.statistics.sampling import survey_sample
    from glyscreen.statistics.survey import read_people

    goal = Goal(sensitivity, budget, strips, people, audit_share, retests, waste)
    refuse_overwriting(output, file, map_file)
    original = load_model(model).require_screening("adapt")
    if file is None and audit_share is not None and not goal.names_a_threshold:
        adaptation = set_audit_share(original, audit_share)
    else:
        survey = read_people(
            file, read_options(preset, map_file, glucose_unit, ignore_rest), [weights] if weights else []
        )
        print(*survey.notes, sep="\n", file=sys.stderr)
        sample = survey_sample(original, survey, weights)
        adaptation = adapt(original, survey.answers, sample, goal, file.name if file else "the register")
    adaptation.model.save(output)
    print(*summary(original, adaptation, goal), sep="\n")
    print(f"\nWrote {output} ({adaptation.model.version}). Use it with --model, and export forms and apps again.")
