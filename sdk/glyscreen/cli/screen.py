import json
import os
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli import entering
from glyscreen.cli.answers import SetOption, given_answers, with_answer_flags
from glyscreen.cli.entering import note
from glyscreen.cli.options import LanguageOption, MeterUnitOption, ModelOption
from glyscreen.errors import GlyscreenError

if TYPE_CHECKING:
    from pathlib import Path

    from glyscreen.history.person import History
    from glyscreen.history.records import Record
    from glyscreen.result import Result
    from glyscreen.screener import Screener


def _interview(history: "History", lang: str, glucose_unit: str | None, cells: "Record") -> "Record":
    from glyscreen.interview.terminal import Interview
    from glyscreen.languages import load_language

    interview = Interview(history, load_language(lang), entering.read, note, glucose_unit, cells)
    interview.run()
    note("")
    return interview.cells


def show(result: "Result", screener: "Screener", lang: str, as_json: bool, history: "History | None" = None) -> None:
    """`history` is that of a person whose record has just been saved."""
    from glyscreen.languages import load_language
    from glyscreen.wording import describe, describe_need

    record = history.records[-1] if history else {}
    if as_json:
        saved = {
            name: record[name]
            for name in ("participant_code", "record_id", "selection_chance", "audit_selected")
            if name in record
        }
        print(json.dumps(result.to_dict() | {"model": screener.model.version} | saved))
        return
    say = load_language(lang)
    lines = describe(result, screener.model, say)
    if history and "follows" in record and (need := history.need):
        lines.append(describe_need(need, say))
    elif record.get("audit_selected") == "yes" and not any("glucose_m" in name for name in record):
        lines.append(say("audit.selected"))
    if record:
        lines.append(f"{say('record.participant_code')}: {record['participant_code']}")
        lines += [say("form.give_code")] if record["visit"] == "screening" and "follows" not in record else []
    print("\n".join(lines))


def _history(register: "Path | None", code: str | None, screener: "Screener") -> tuple["History", "Record"]:
    from glyscreen.history.person import History
    from glyscreen.register.entry import history_of
    from glyscreen.register.store import open_register

    if code is None:
        return History(screener=screener), {}
    with open_register(register, create=True) as own:
        return history_of(own, code, screener)


def _ask_if_sent(history: "History", cells: "Record", lang: str) -> None:
    """The interview asks this too."""
    from glyscreen.columns.cells import is_yes
    from glyscreen.languages import load_language

    if "sent_to_clinic" in cells or "history_unseen" not in history.screen(**cells).reasons:
        return
    say = load_language(lang)
    if not os.isatty(0):
        note(
            f"{say('record.sent_to_clinic')} This register lacks their records: ask, and give --sent-to-clinic yes|no."
        )
    elif (
        sent := is_yes(entering.read(f"{say('record.sent_to_clinic')} [{say('choice.yes')} / {say('choice.no')}]: "))
    ) is not None:
        cells["sent_to_clinic"] = "yes" if sent else "no"


def _save(register: "Path | None", history: "History", cells: "Record") -> None:
    from glyscreen.register.entry import save
    from glyscreen.register.store import open_register

    if cells.get("consent") == "no":
        erase = " To erase their earlier visits, use: glyscreen register forget" if history.records else ""
        raise GlyscreenError(f"not saved, because the person has not consented.{erase}")
    with open_register(register, create=True, verify=False) as own:
        save(own, history.add(**cells, device=own.device))


def _remark(history: "History", result: "Result") -> None:
    from glyscreen.history.identity import conflicts
    from glyscreen.interview.questions import REPEATS

    *earlier, record = history.records
    if not REPEATS.keys().isdisjoint(result.first_steps):
        note(f"Give a repeat as a correction, after: glyscreen register correct {record['record_id']}")
    if {"history_unseen", "no_age_or_sex"} <= set(result.reasons):
        note("Saved, and it will count once their screening is here. For a result now, give --age and --sex too.")
    if earlier:
        standing = record.get("seen_earlier", "").replace(" ", ", ")
        note(
            "This result includes the person's earlier visits"
            + (f", from which stands: {standing}." if standing else ".")
        )
        if conflicts(history.visits):
            note(
                f"The visits under {history.code} differ in sex, age or height. If this is someone else, take it back "
                f"with: glyscreen register withdraw {record['record_id']}"
            )
    elif "consent" not in record and record["visit"] == "screening":
        note("Saved with no record of consent. Give --consent yes once the person has agreed.")


@with_answer_flags
def command(
    assignments: SetOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    model: ModelOption = None,
    lang: LanguageOption = "en",
    glucose_unit: MeterUnitOption = None,
    save: Annotated[bool, typer.Option("--save", help="Keep the visit in the register.")] = False,
    consent: Annotated[str | None, typer.Option(metavar="yes|no", help="Whether they agree to be saved.")] = None,
    code: Annotated[str | None, typer.Option(help="The participant code of someone screened before.")] = None,
    rescreen: Annotated[
        bool, typer.Option("--rescreen", help="With --code: a new screening, not a follow-up.")
    ] = False,
    sent_to_clinic: entering.SentOption = None,
    clinic_outcome: entering.OutcomeOption = None,
    date: entering.DateOption = None,
    worker: entering.WorkerOption = None,
    village: entering.VillageOption = None,
    household: entering.HouseholdOption = None,
    register: entering.RegisterOption = None,
    **flags: str | None,
) -> None:
    """Screen one person. With no answers, on a terminal, this is a guided interview."""
    from glyscreen.screener import Screener

    if not save and (consent or code or date or village or household or register):
        raise GlyscreenError("--consent, --code, --date, --village, --household and --register need --save.")
    if not code and (rescreen or sent_to_clinic or clinic_outcome):
        raise GlyscreenError("--rescreen, --sent-to-clinic and --clinic-outcome need --save and --code.")
    screener = Screener(model)
    answers = given_answers(flags, assignments, screener.fields)
    is_interview = not answers and os.isatty(0) and screener.model.kind == "screening"
    if not (answers or is_interview or sent_to_clinic or clinic_outcome):
        wanted = "--age and --sex" if screener.model.kind == "screening" else "--set NAME=VALUE"
        raise GlyscreenError(f"no answers were given. Use {wanted}, or run this on a terminal for the interview.")
    if not (save or is_interview):
        show(screener.screen(**answers), screener, lang, as_json)
        return

    from glyscreen.history.person import History
    from glyscreen.languages import load_language

    if not save:
        history = History(screener=screener)
        show(history.screen(**_interview(history, lang, glucose_unit, {})), screener, lang, as_json)
        return
    screener.model.require_screening("The register")
    say = load_language(lang)  # a wrong language or field is refused now, not after the save
    result: Result | None = screener.screen(**answers)
    if result and (not answers or (code and result.action not in ("urgent", "refer"))):
        result = None  # without the earlier visits, anything milder could be wrong
    saved = None
    try:
        history, cells = _history(register, code, screener)
        if rescreen and not history.records:
            raise GlyscreenError(
                f"this register has no record of {code}. Leave out --rescreen, or import their records."
            )
        details = {"worker": worker, "village": village, "household": household, "clinic_outcome": clinic_outcome}
        details |= {"recorded_at": entering.checked_date(date), "visit": "screening" if rescreen else None}
        details["sent_to_clinic"] = entering.yes_or_no("--sent-to-clinic", sent_to_clinic)
        details["consent"] = entering.asked_consent(consent, lang)
        cells |= {name: text for name, text in details.items() if text} | answers
        if details["consent"] == "no" and not answers:
            raise GlyscreenError(say("form.no_consent"))
        if is_interview:
            cells = _interview(history, lang, glucose_unit, cells)
        elif code:
            _ask_if_sent(history, cells, lang)
        result = history.screen(**cells)
        _save(register, history, cells)
        saved = history
    finally:  # an urgent result must be seen even if it cannot be saved
        if result:
            show(result, screener, lang, as_json, saved)
    entering.check_clock(history)
    _remark(history, result)
