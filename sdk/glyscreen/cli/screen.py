import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli.answers import SetOption, given_answers, with_answer_flags
from glyscreen.cli.options import LanguageOption, ModelOption
from glyscreen.errors import GlyscreenError

if TYPE_CHECKING:
    from glyscreen.screener import Screener

RegisterOption = Annotated[
    Path | None, typer.Option("--register", metavar="FILE", help="Another register than your own.")
]
WorkerOption = Annotated[str | None, typer.Option(envvar="GLYSCREEN_WORKER", help="The health worker, to be saved.")]


class MeterUnit(StrEnum):
    MMOL = "mmol"
    MGDL = "mgdl"


def note(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()


def _interview(
    screener: "Screener", lang: str, glucose_unit: str | None, earlier: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The answers and the audit draw."""
    from glyscreen.interview.terminal import Interview
    from glyscreen.languages import load_language

    interview = Interview(screener, load_language(lang), _read, note, glucose_unit, earlier)
    interview.run()
    note("")
    return interview.answers, interview.sampling


def _consent(given: str | None, lang: str) -> str | None:
    """`yes` or `no`. On a terminal it is asked until there is an answer; elsewhere it may stay unknown."""
    from glyscreen.columns.cells import is_yes
    from glyscreen.languages import load_language

    if given is not None and is_yes(given) is None:
        raise GlyscreenError(f"--consent takes yes or no, not {given!r}.")
    say = load_language(lang)
    while os.isatty(0) and is_yes(given or "") is None:
        given = _read(f"{say('record.consent')} [{say('choice.yes')} / {say('choice.no')}]: ")
    return None if given is None else "yes" if is_yes(given) else "no"


def _show(screener: "Screener", answers: dict[str, str], lang: str, as_json: bool, saved: dict[str, str]) -> None:
    from glyscreen.languages import load_language
    from glyscreen.wording import describe

    result = screener.screen(**answers)
    if as_json:
        print(json.dumps(result.to_dict() | {"model": screener.model.version} | saved))
        return
    say = load_language(lang)
    lines = describe(result, screener.model, say)
    if saved.get("audit_selected") == "yes" and not any("glucose_m" in name for name in answers):
        lines.append(say("audit.selected"))
    if saved:
        lines += [f"{say('record.participant_code')}: {saved['participant_code']}", say("form.give_code")]
    print("\n".join(lines))


@with_answer_flags
def command(
    assignments: SetOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    model: ModelOption = None,
    lang: LanguageOption = "en",
    glucose_unit: Annotated[
        MeterUnit | None, typer.Option(help="The meter's unit, so that the interview need not ask.")
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep the visit in the register.")] = False,
    consent: Annotated[str | None, typer.Option(metavar="yes|no", help="Whether they agree to be saved.")] = None,
    code: Annotated[str | None, typer.Option(help="The participant code of someone screened before.")] = None,
    worker: WorkerOption = None,
    village: Annotated[str | None, typer.Option(help="Their village, to be saved.")] = None,
    household: Annotated[str | None, typer.Option(help="Their household's number, to be saved.")] = None,
    register: RegisterOption = None,
    **flags: str | None,
) -> None:
    """Screen one person. With no answers, on a terminal, this is a guided interview."""
    from glyscreen.screener import Screener

    if not save and (consent or code or village or household or register):
        raise GlyscreenError("--consent, --code, --village, --household and --register need --save.")
    screener = Screener(model)
    answers = given_answers(flags, assignments, screener.fields)
    if not answers and (not os.isatty(0) or screener.model.kind != "screening"):
        wanted = "--age and --sex" if screener.model.kind == "screening" else "--set NAME=VALUE"
        raise GlyscreenError(f"no answers were given. Use {wanted}, or run this on a terminal for the interview.")
    if not save:
        _show(screener, answers or _interview(screener, lang, glucose_unit, {})[0], lang, as_json, {})
        return

    from glyscreen.languages import load_language
    from glyscreen.register.entry import Entry

    screener.model.require_screening("The register")
    say = load_language(lang)  # a wrong language or field is refused now, not after the save
    screener.screen(**answers)
    saved: dict[str, str] = {}
    try:
        entry = Entry(screener, register, code)
        details = {"consent": _consent(consent, lang), "worker": worker, "village": village, "household": household}
        if details["consent"] == "no" and not answers:
            raise GlyscreenError(say("form.no_consent"))
        answers, sampling = (
            (answers, {}) if answers else _interview(screener, lang, glucose_unit, entry.with_earlier({}))
        )
        given, answers = answers, entry.with_earlier(answers)
        saved = entry.save(given, details, sampling)
    finally:  # an urgent result must be seen even if it cannot be saved
        if answers:
            _show(screener, answers, lang, as_json, saved)
    if answers != given:
        note("This result includes the person's earlier visits.")
    if details["consent"] is None and code is None:
        note("Saved with no record of consent. Give --consent yes once the person has agreed.")
