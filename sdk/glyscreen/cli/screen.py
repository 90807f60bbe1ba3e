import json
import os
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli import details, entering
from glyscreen.cli.answers import SetOption, given_answers, with_answer_flags
from glyscreen.cli.entering import note
from glyscreen.cli.options import LanguageOption, MeterUnitOption, ModelOption
from glyscreen.errors import GlyscreenError

if TYPE_CHECKING:
    from pathlib import Path

    from glyscreen.history.person import History
    from glyscreen.history.records import Record
    from glyscreen.interview.prompts import Prompter
    from glyscreen.programme import Programme
    from glyscreen.result import Result
    from glyscreen.screener import Screener


def _interview(
    history: "History", lang: str, unit: str | None, cells: "Record", programme: "Programme"
) -> tuple["Record", "Result"]:
    from glyscreen.interview.terminal import Interview

    interview = Interview(history, entering.prompter(lang), unit, cells, programme.youngest_age)
    result = interview.run()
    note("")
    return interview.cells, result


def _checked(answers: "Record", screener: "Screener", lang: str, as_json: bool) -> "Record":
    """An emergency that the other answers show is seen even if a reading is refused."""
    try:
        checked = entering.with_checked_units(answers, lang, not as_json)
    except GlyscreenError:
        result = screener.screen(
            **{name: text for name, text in answers.items() if not name.endswith(("mmol", "mgdl"))}
        )
        if result.action == "urgent":
            show(result, screener, lang, as_json)
        raise
    entering.check_fasting(checked)
    return checked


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
    if "referred_to" in record and result.action in ("urgent", "refer"):
        lines.append(f"{say('record.referred_to')}: {record['referred_to']}")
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
    if "sent_to_clinic" in cells or "history_unseen" not in history.screen(**cells).reasons:
        return
    prompter = entering.prompter(lang)
    question = prompter.say("record.sent_to_clinic")
    if not os.isatty(0):
        note(f"{question} This register lacks their records: ask, and give --sent-to-clinic yes|no.")
    elif sent := prompter.answer(question):
        cells["sent_to_clinic"] = sent


def _programme_cells(
    programme: "Programme", history: "History", cells: "Record", result: "Result", prompter: "Prompter | None"
) -> "Record":
    """The clinic, and the programme's own questions. An emergency waits for neither."""
    from glyscreen.interview.programme import ask_from_lists, ask_own_questions

    is_sent = result.action in ("urgent", "refer") and "referred_to" not in cells
    more = {"referred_to": details.usual_clinic(programme, history, cells)} if is_sent and programme.clinics else {}
    if prompter and result.action != "urgent":
        more |= ask_from_lists(prompter, programme, more)
        more |= ask_own_questions(prompter, programme, cells) if cells.get("visit") != "follow_up" else {}
    return more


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
    if earlier and "history_unseen" not in result.reasons:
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
    elif not earlier and "consent" not in record and record["visit"] == "screening":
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
    clinic: details.ClinicOption = None,
    extra: details.ExtraOption = None,
    name: details.NameOption = None,
    phone: details.PhoneOption = None,
    register: entering.RegisterOption = None,
    *,
    programme: "Programme",
    **flags: str | None,
) -> None:
    """Screen one person. With no answers, on a terminal, this is a guided interview."""
    from glyscreen.screener import Screener

    if not save and any((consent, code, date, village, household, clinic, extra, name, phone, register)):
        raise GlyscreenError(
            "--consent, --code, --date, --village, --household, --clinic, --extra, --name, --phone and --register "
            "need --save."
        )
    if not code and (rescreen or sent_to_clinic or clinic_outcome):
        raise GlyscreenError("--rescreen, --sent-to-clinic and --clinic-outcome need --save and --code.")
    screener = Screener(model)
    answers = _checked(given_answers(flags, assignments, screener.fields), screener, lang, as_json)
    is_interview = not answers and os.isatty(0) and screener.model.kind == "screening"
    if not (answers or is_interview or sent_to_clinic or clinic_outcome):
        wanted = "--age and --sex" if screener.model.kind == "screening" else "--set NAME=VALUE"
        raise GlyscreenError(f"no answers were given. Use {wanted}, or run this on a terminal for the interview.")
    if not (save or is_interview):
        show(screener.screen(**answers), screener, lang, as_json)
        return

    from glyscreen.history.person import History
    from glyscreen.interview.programme import ask_contact
    from glyscreen.languages import load_language
    from glyscreen.register.notebook import Notebook

    if not save:
        history = History(screener=screener)
        show(_interview(history, lang, glucose_unit, {}, programme)[1], screener, lang, as_json)
        return
    screener.model.require_screening("The register")
    say = load_language(lang)  # a wrong language or field is refused now, not after the save
    result: Result | None = screener.screen(**answers)
    if result and (not answers or (code and result.action not in ("urgent", "refer"))):
        result = None  # without the earlier visits, anything milder could be wrong
    saved, notebook = None, Notebook(register)
    prompter = entering.prompter(lang) if is_interview else None
    try:
        history, cells = _history(register, code, screener)
        if rescreen and not history.records:
            raise GlyscreenError(
                f"this register has no record of {code}. Leave out --rescreen, or import their records."
            )
        contact = details.contact(programme, name, phone)
        given = {
            **details.picked(programme, worker=worker, village=village, referred_to=clinic),
            **details.extra_answers(programme, extra),
            "household": household,
            "clinic_outcome": clinic_outcome,
            "recorded_at": entering.checked_date(date),
            "visit": "screening" if rescreen else None,
            "sent_to_clinic": entering.yes_or_no("--sent-to-clinic", sent_to_clinic),
            "consent": entering.asked_consent(consent, lang),
        }
        cells |= {column: text for column, text in given.items() if text} | answers
        if given["consent"] == "no" and not answers:
            raise GlyscreenError(say("form.no_consent"))
        cells |= details.worker_and_village(programme, notebook, cells, prompter)
        if is_interview:
            cells, result = _interview(history, lang, glucose_unit, cells, programme)
        else:
            if code:
                _ask_if_sent(history, cells, lang)
            result = history.screen(**cells)
        _save(register, history, cells | _programme_cells(programme, history, cells, result, prompter))
        saved = history
    finally:  # an urgent result must be seen even if it cannot be saved
        if result:
            show(result, screener, lang, as_json, saved)
            note(*[] if saved else ["This visit is not saved."])
    entering.check_clock(history)
    _remark(history, result)
    if prompter and programme.keep_contacts and not (contact or notebook.of(history.code)):
        contact = ask_contact(prompter)
    notebook.note(history.code, contact)
