"""The form asks what the flow asks, and shows and saves what a history gives for the submitted row."""

import random

import pytest

from glyscreen import History, Screener
from glyscreen.decision.answers import encode
from glyscreen.decision.coding import YES_NO
from glyscreen.decision.nesting import worth_saying
from glyscreen.history.records import RESULT
from glyscreen.interview.flow import GUIDE_INPUTS, flow_program
from glyscreen.interview.questions import QUESTIONS, REPLIES
from glyscreen.languages import load_language
from glyscreen.model import load_model
from glyscreen.model.program.evaluate import evaluate, evaluate_named
from xlsform.javarosa import DRAW, open_form, to_xform
from xlsform.people import CODE, FOLLOW_UP, MEASURES, NO_TO_ALL, SENT, random_follow_up, random_visit, reading, without

say = load_language()
QUESTION_OF = {name: name for name in QUESTIONS} | {
    "calc_strip_used": "has_reading",
    "calc_eaten": "eaten",
    "calc_scale": "meter",
    "calc_more_results": "has_other_tests",
    "calc_load_0": "ogtt_2h",
}


@pytest.fixture(scope="module")
def screener():
    return Screener(load_model().with_settings(audit_share=0.5), engine="numpy")


@pytest.fixture(scope="module")
def real_phone(screener):
    with open_form(to_xform(screener.model)) as opened:
        yield opened


def flow_of(screener, record, saved):
    history, model = History(screener=screener), screener.model
    answers, inputs = history.inputs_at(history.draft(record))
    guide = model.program.only(name for name in GUIDE_INPUTS if name in model.program.outputs)
    guided = dict(zip(guide.outputs, evaluate(guide, answers, model.settings)[0], strict=True))
    by_question = {QUESTION_OF.get(name): text for name, text in saved.items()}
    replies = {f"reply.{name}": encode(YES_NO, by_question.get(name)) for name in REPLIES}
    given = dict.fromkeys(GUIDE_INPUTS, 0) | inputs | guided | replies | {"draw": int(saved[DRAW]) / 1e6}
    return evaluate_named(flow_program(), given)


@pytest.mark.parametrize(("visit", "count"), [(random_visit, 60), (random_follow_up, 120)])
def test_random_visits_ask_show_and_save_as_the_sdk_does(real_phone, screener, visit, count):
    phone, seeded, seen = real_phone, random.Random(0), set()
    for _ in range(count):
        saved, record = phone.work_through(visit(seeded)), phone.record()
        unscored = without(record, *RESULT)
        result = History([unscored], screener).result
        assert phone.can_finish() and not result.problems
        assert (saved["seen_action"], saved.get("seen_reasons", "")) == (result.action, " ".join(result.reasons))
        assert saved["seen_test_due"] == ("yes" if result.test_due else "no")
        assert float(saved.get("seen_risk", -1)) == pytest.approx(result.risk or -1, abs=1e-5)
        assert saved.get("seen_earlier") == History(screener=screener).add(**unscored).get("seen_earlier")
        assert History([record], screener).result == result
        assert phone.actions_shown() == {result.action}

        prompts = phone.prompts()
        listed = [p.label[2:] for p in prompts if p.page == prompts[-1].page and p.label.startswith("• ")]
        groups = {"first": result.first_steps, "reason": worth_saying(result.reasons), "advice": result.advice}
        assert listed == [say(f"{group}.{code}") for group, codes in groups.items() for code in codes]
        flow = flow_of(screener, unscored, saved)
        asked = [QUESTION_OF[prompt.name] for prompt in prompts if prompt.name in QUESTION_OF]
        assert asked == [question for question in QUESTIONS if flow[f"ask.{question}"]]
        assert (saved.get("audit_selected") == "yes") == flow["audit_selected"]
        seen.add(result.action)
    assert len(seen) >= 5


@pytest.mark.parametrize(
    ("answers", "action", "reasons"),
    [
        (reading(5), "advise", "history_unseen"),
        ({}, "advise", "history_unseen"),
        (reading(5) | {"sent_to_clinic": "unknown"}, "advise", "history_unseen"),
        (reading(8, eaten="2_to_4"), "test", "random_needs_fasting intermediate_result history_unseen"),
        (reading(7.2), "refer", "diabetes_range history_unseen"),
        (reading(5) | SENT, "refer", "earlier_referral history_unseen"),
        (reading(5) | SENT | {"clinic_outcome": "did_not_attend"}, "refer", "earlier_referral history_unseen"),
        (reading(2.5) | SENT, "urgent", "very_low_glucose earlier_referral low_glucose history_unseen"),
        (reading(5) | SENT | {"clinic_outcome": "no_diabetes hypertension"}, "advise", "history_unseen"),
        (reading(5) | SENT | {"clinic_outcome": "intermediate"}, "advise", "intermediate_result history_unseen"),
        (
            reading(7.2) | SENT | {"clinic_outcome": "diabetes", "in_diabetes_care": "yes"},
            "not_screened",
            "already_diagnosed history_unseen",
        ),
    ],
)
def test_a_follow_up_never_reassures_on_what_it_cannot_see(phone, answers, action, reasons):
    saved = phone.work_through(without(NO_TO_ALL | FOLLOW_UP, *MEASURES) | answers)
    assert (saved["seen_action"], saved["seen_reasons"]) == (action, reasons) and phone.actions_shown() == {action}
    assert saved["participant_code"] == CODE and "selection_chance" not in saved and phone.can_finish()


def test_a_finding_needs_no_interview_and_gives_no_result(phone):
    phone.work_through(SENT | {"clinic_outcome": "diabetes hypertension"})
    required = [question.name for question in phone.questions() if question.kind == "required"]
    assert required == ["visit", "consent", "danger_signs", "calc_card", "sent_to_clinic"]
    assert without(phone.record(), "recorded_at", "device", "seen_model") == {
        **without(SENT, "calc_card"),
        "participant_code": CODE,
        "danger_signs": "no",
        "clinic_outcome": "diabetes hypertension",
    }
    assert phone.can_finish() and not phone.actions_shown()
    assert say("form.finish_early") in phone.notes() and say("form.unfinished") not in phone.notes()


@pytest.mark.parametrize("outcome", ["", "did_not_attend"])
def test_without_a_finding_the_interview_is_needed(phone, outcome):
    phone.work_through(SENT | {"clinic_outcome": outcome}, until="age")
    assert not phone.can_finish() and not phone.actions_shown() and say("form.finish_early") not in phone.notes()


def test_a_reading_beside_a_finding_cannot_be_sent_before_its_result_is_seen(phone):
    saved = phone.work_through(SENT | {"clinic_outcome": "diabetes"} | reading(15))
    assert "seen_action" not in saved and not phone.can_finish() and say("form.unfinished") in phone.notes()
    phone.answer(calc_number_0=25.1)
    assert phone.actions_shown() == {"urgent"} and phone.can_finish()


def test_a_finding_that_is_no_longer_asked_for_counts_for_nothing(phone):
    phone.work_through(NO_TO_ALL | FOLLOW_UP | SENT | {"clinic_outcome": "diabetes"} | reading(7.2))
    phone.answer(sent_to_clinic="no")
    assert not phone.actions_shown() and not phone.can_finish()
    while left := [q.name for q in phone.questions() if q.kind == "required" and q.name not in phone.saved()]:
        phone.answer(**{left[0]: "no"})
    assert phone.saved()["seen_reasons"] == "diabetes_range history_unseen" and "clinic_outcome" not in phone.saved()
