"""Whole visits, answered in JavaRosa as a worker would."""

import random
import re

import pytest

from glyscreen import Screener
from glyscreen.history.codes import read_code
from glyscreen.history.records import RECORD_COLUMNS
from glyscreen.interview.questions import guide_value, questions
from glyscreen.languages import load_language
from glyscreen.model import load_model
from glyscreen.result import Action
from xlsform.javarosa import open_form, to_xform
from xlsform.made_up import made_up_model
from xlsform.people import CODE, FOLLOW_UP, MEASURES, SCREENING, random_visit, reading, without

say = load_language()


def actions_shown(phone):
    headlines = "\n".join(prompt.label for prompt in phone.prompts() if prompt.label.startswith("## "))
    return {action for action in Action if say(f"action.{action}") in headlines}


def test_random_visits_show_and_save_what_the_sdk_decides():
    screener, seeded, seen = Screener(load_model()), random.Random(0), set()
    with open_form(to_xform(screener.model)) as phone:
        for _ in range(60):
            saved = phone.work_through(random_visit(seeded))
            answers = {name: text for name, text in saved.items() if name in screener.model.inputs}
            result = screener.screen(**answers)
            assert phone.can_finish() and not result.problems
            assert (saved["seen_action"], saved.get("seen_reasons", "")) == (result.action, " ".join(result.reasons))
            assert saved["seen_test_due"] == ("yes" if result.test_due else "no")
            assert float(saved.get("seen_risk", -1)) == pytest.approx(result.risk or -1, abs=1e-5)
            assert actions_shown(phone) == {result.action}

            last_page = phone.prompts()[-1].page
            listed = [p.label[2:] for p in phone.prompts() if p.page == last_page and p.label.startswith("• ")]
            groups = {"first": result.first_steps, "reason": result.reasons, "advice": result.advice}
            assert listed == [say(f"{group}.{code}") for group, codes in groups.items() for code in codes]
            asked = [question.name for question in phone.questions() if question.name in screener.model.inputs]
            assert asked == [q for q in questions(screener.model) if guide_value(screener, answers, f"guide.ask.{q}")]
            seen.add(result.action)
    assert len(seen) >= 4


def test_a_submission_has_the_records_columns(phone, model):
    where = {"worker": "7", "village": "=Kisumu <East>", "household": "012"}
    saved = phone.work_through(SCREENING | where)
    assert set(RECORD_COLUMNS) - saved.keys() == {"clinic_outcome", "seen_reasons"}
    assert saved.items() >= {**where, "seen_model": model.version, "seen_action": "routine"}.items()
    strangers = saved.keys() - {*RECORD_COLUMNS, *model.inputs, "instanceID", "instanceName"}
    assert all(name.startswith("calc_") for name in strangers)
    assert re.match(r"\d{4}-\d\d-\d\dT", saved["recorded_at"])


def test_no_result_appears_until_the_last_answer(phone):
    visit = SCREENING | {"symptoms": "yes"} | reading(7.5)
    phone.work_through(visit)
    for name in [question.name for question in phone.questions()]:
        saved = phone.work_through(visit, until=name)
        assert not actions_shown(phone) and not phone.can_finish(), name
        assert saved.keys().isdisjoint({"seen_action", "seen_risk", "seen_test_due", "seen_reasons"})


def test_clearing_an_answer_takes_the_result_away(phone):
    phone.work_through(SCREENING | {"sex": "male"})
    assert actions_shown(phone) == {"routine"}
    phone.answer(sex="female")  # which opens the question on pregnancy
    assert not actions_shown(phone) and say("form.unfinished") in phone.notes()


@pytest.mark.parametrize(
    ("answers", "stop_at", "reason"),
    [
        ({"danger_signs": "yes"}, "age", "danger_signs"),
        ({"age": 12, "symptoms": "yes"}, "calc_strip_used", "possible_type_1"),
        ({"sbp": 185}, "calc_strip_used", "very_high_pressure"),
        ({"pregnant": "yes", "sbp": 142}, "calc_strip_used", "pregnant_raised_pressure"),
        (reading("hi"), "ketones", "very_high_glucose"),
        ({"visit": "follow_up", "danger_signs": "yes"}, "calc_card", "danger_signs"),
    ],
)
def test_an_urgent_result_comes_before_the_next_question_and_frees_the_rest(phone, answers, stop_at, reason):
    saved = phone.work_through(SCREENING | answers, until=stop_at)
    names = [prompt.name for prompt in phone.prompts()]
    before = "\n".join(prompt.label for prompt in phone.prompts()[: names.index(stop_at)])
    assert say("action.urgent") in before and say(f"reason.{reason}") in before
    assert saved["seen_action"] == "urgent" and phone.can_finish()


def test_a_later_urgent_answer_drops_nothing_and_its_correction_restores_the_questions(phone):
    phone.work_through(SCREENING | reading(7.5))
    phone.answer(danger_signs="yes")
    assert phone.saved()["fasting_glucose_mmol"] == "7.5"
    phone.work_through(SCREENING | {"danger_signs": "yes"}, until="age")
    phone.answer(danger_signs="no")
    assert not actions_shown(phone) and not phone.can_finish()


@pytest.mark.parametrize(
    ("step", "field", "text", "action"),
    [
        (reading(126, "mgdl"), "fasting_glucose_mgdl", "126", "refer"),
        (reading(6.9), "fasting_glucose_mmol", "6.9", "advise"),
        (reading(8, eaten="yes"), "random_glucose_mmol", "8", "test"),
        (reading(8, eaten="unknown"), "random_glucose_mmol", "8", "test"),
        (reading("hi", "mgdl", "yes"), "random_glucose_mgdl", "HI", "urgent"),
        (reading("lo"), "fasting_glucose_mmol", "LO", "urgent"),
    ],
)
def test_a_reading_is_saved_under_one_field(phone, step, field, text, action):
    saved = phone.work_through(SCREENING | step)
    assert {name: value for name, value in saved.items() if name.endswith(("mmol", "mgdl"))} == {field: text}
    assert saved["seen_action"] == action


def test_a_changed_unit_does_not_reuse_the_number(phone):
    phone.work_through(SCREENING | reading(30))
    phone.answer(calc_scale="mgdl")
    assert not actions_shown(phone) and not phone.can_finish()


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("age", 121, "from 0 to 120"),
        ("age", -1, "from 0 to 120"),
        ("height_cm", 1.58, "from 100 to 270"),
        ("weight_kg", 300, say("check.body")),
        ("waist_cm", 38, say("check.waist")),
        ("dbp", 131, say("check.pressure")),
        ("calc_number_0", 126, "from 0.6 to 55"),
    ],
)
def test_an_implausible_answer_is_refused(phone, name, value, complaint):
    phone.work_through(SCREENING | reading(5), until=name)
    assert complaint in phone.send("answer", name, value)


def test_an_edit_that_spoils_a_pair_gives_no_result(phone):
    phone.work_through(SCREENING)
    phone.answer(sbp=70)
    assert not actions_shown(phone) and say("check.pressure") in phone.notes() and not phone.can_finish()


def test_measurements_may_be_left_out(phone):
    assert phone.work_through(without(SCREENING, *MEASURES))["seen_action"] == "routine" and phone.can_finish()


def test_withdrawn_consent_leaves_nothing_of_the_person(phone):
    blank = phone.work_through({"visit": "screening", "consent": "no"})
    phone.work_through(SCREENING | {"village": "Kisumu"} | reading(9))
    phone.answer(consent="no")
    fresh = {"recorded_at", "instanceID", "calc_random_digits", "calc_new_digits", "calc_draw"}
    assert without(phone.saved(), *fresh) == without(blank, *fresh)
    assert "participant_code" not in blank and phone.can_finish() and say("form.no_consent") in phone.notes()


def test_each_person_gets_a_valid_code_that_lasts(phone):
    codes = {phone.work_through(SCREENING, until="worker")["participant_code"] for _ in range(40)}
    assert len(codes) == 40 and all(read_code(code) == code and code[0] != "0" for code in codes)
    saved = phone.work_through(SCREENING | reading(6.4))
    phone.answer(visit="follow_up")
    phone.answer(visit="screening")
    phone.send("reopen")
    assert phone.saved() == saved and saved["participant_code"] in phone.notes()


def test_a_typed_code_is_judged_as_the_sdk_judges_it(phone):
    phone.work_through(FOLLOW_UP, until="calc_card")
    slips = [f"{CODE[:at]}{digit}{CODE[at + 1 :]}" for at in range(len(CODE)) for digit in "07"]
    spellings = [CODE.replace("-", ""), f" {CODE.replace('-', ' ')} ", "२२१९२२०८७७५९", "٢٢١٩٢٢٠٨٧٧٥٩"]
    for typed in [*slips, *spellings, CODE[:-1], f"{CODE}0", "abc"]:
        refusal = phone.send("answer", "calc_card", typed)
        assert refusal == ("" if read_code(typed) else say("check.code")), typed
        assert refusal or phone.saved()["participant_code"] == CODE


@pytest.mark.parametrize(
    ("answers", "action"),
    [
        (FOLLOW_UP | reading(5), "routine"),
        (FOLLOW_UP | reading(6.5) | {"calc_strip_before": "yes"}, "advise"),
        (without(FOLLOW_UP, *MEASURES) | reading(7.2), "refer"),
        (without(FOLLOW_UP, *MEASURES) | reading(2.5) | {"calc_sent": "yes"}, "urgent"),
        # The earlier visit may have found a high pressure, a large waist, a referral or a raised reading.
        (without(FOLLOW_UP, "sbp", "dbp") | reading(5), None),
        (without(FOLLOW_UP, "waist_cm") | reading(6.5), None),
        (FOLLOW_UP | reading(5) | {"calc_sent": "yes"}, None),
        (FOLLOW_UP | reading(8, eaten="yes") | {"calc_sent": "unknown"}, None),
        (FOLLOW_UP | reading(5) | {"calc_strip_before": "yes"}, None),
        (FOLLOW_UP | {"calc_strip_now": "no"}, None),
    ],
)
def test_a_follow_up_never_reassures_for_lack_of_the_earlier_answers(phone, answers, action):
    saved = phone.work_through(answers)
    assert saved.get("seen_action") == action and actions_shown(phone) == {action} - {None}
    assert (say("form.earlier_stands") in phone.notes()) == (action is None)
    assert saved["participant_code"] == CODE and "selection_chance" not in saved and phone.can_finish()


def test_a_follow_up_without_an_action_still_says_what_the_reading_shows(phone):
    phone.work_through(without(FOLLOW_UP, *MEASURES) | reading(3.5))
    assert say("first.give_sugar") in phone.notes() and say("form.reading_normal") not in phone.notes()
    phone.answer(calc_number_0=5)
    assert say("form.reading_normal") in phone.notes()


def test_a_clinic_outcome_needs_no_interview(phone):
    saved = phone.work_through(FOLLOW_UP | {"calc_sent": "yes", "clinic_outcome": "diabetes", "calc_strip_now": "no"})
    assert saved["clinic_outcome"] == "diabetes" and "age" not in saved and phone.can_finish()


def test_the_risk_is_a_band_until_the_model_is_calibrated(phone):
    phone.work_through(SCREENING)
    assert f"**{say('band.low')}**" in phone.notes() and "%" not in phone.notes()
    with open_form(to_xform(made_up_model(locally_calibrated=1, threshold=1e-5, intercept=-5))) as adapted:
        saved = adapted.work_through(SCREENING)
        assert re.fullmatch(r"0\.000\d{3}", saved["seen_risk"])
        assert f"**{say('band.raised')}** ({float(saved['seen_risk']):.1%})" in adapted.notes()
        assert saved["seen_action"] == "test" and say("glucose.later") in adapted.notes()


def test_the_audit_draws_its_share_of_the_unflagged_once():
    with open_form(to_xform(made_up_model(audit_share=0.3))) as phone:
        picks = []
        for _ in range(60):
            saved = phone.work_through(without(SCREENING, *MEASURES) | {"sex": "male"})
            picks.append(saved["audit_selected"] == "yes")
            assert saved["selection_chance"] == "0.300000" and picks[-1] == (int(saved["calc_draw"]) < 300_000)
            assert (say("audit.selected") in phone.notes()) == picks[-1]
            phone.answer(symptoms="yes")
            assert (phone.saved()["selection_chance"], phone.saved()["audit_selected"]) == ("1.000000", "no")
            phone.answer(symptoms="no")
            phone.send("reopen")
            assert phone.saved()["audit_selected"] == saved["audit_selected"]
        assert 0 < sum(picks) < 40  # by chance, this fails less than once in a hundred million runs
        assert "selection_chance" not in phone.work_through(SCREENING | {"diagnosed_diabetes": "yes"})
