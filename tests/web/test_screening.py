"""What a worker sees, from the first question to the result."""

import re

import pytest

from glyscreen.history.codes import read_code
from web.phone import HIGH_RISK, LOW_RISK


def test_the_unit_must_be_chosen_and_is_then_always_shown(open_tab, publish):
    phone = open_tab(publish())
    phone.try_forward()
    phone.shows("This answer is needed.")
    phone.set_up("mgdl")
    phone.screen(HIGH_RISK, until="glucose")
    assert phone.page.locator(".unit").inner_text() == "mg/dL"
    phone.enter(eaten="10", meter="7.2")
    phone.try_forward()
    phone.shows("A meter in mg/dL shows no decimals")
    phone.enter(meter="126")
    phone.forward()
    assert phone.action == "refer"
    assert phone.page.locator(".unit").inner_text() == "mg/dL"


def test_a_result_has_a_band_and_factors_but_a_percentage_only_when_calibrated(open_tab, publish):
    phone = open_tab(publish()).set_up()
    phone.screen(HIGH_RISK)
    assert phone.action == "test"
    assert read_code(phone.code) == phone.code
    assert "Raised most by" in phone.text
    assert "%" not in phone.text

    adapted = open_tab(publish(locally_calibrated=1).replace("127.0.0.1", "localhost")).set_up()
    adapted.screen(HIGH_RISK)
    assert re.search(r"\(\d+\.\d%\)", adapted.text)


def test_a_danger_sign_ends_the_questions_and_a_slip_of_the_finger_can_be_undone(phone, tmp_path):
    phone.press("New screening")
    phone.enter(consent="yes")
    phone.enter(danger_signs="chest")
    assert phone.action == "urgent"
    phone.press("Change answers")
    phone.answer(LOW_RISK | {"danger_signs": "no"})
    assert phone.action == "routine"
    phone.forward()
    assert [row["seen_action"] for row in phone.export(tmp_path / "out.csv")] == ["urgent", "routine"]


def test_an_urgent_pressure_is_not_held_up_and_its_repeat_resumes_the_screening(phone):
    phone.screen(HIGH_RISK | {"sbp": "190", "height_cm": "1.68"})
    assert phone.action == "urgent"
    phone.press("Enter the repeat")
    phone.try_forward()
    phone.shows("This answer is needed.")
    phone.press("Back")
    assert phone.action == "urgent"

    phone.press("Enter the repeat")
    phone.enter(sbp="150", dbp="88")
    phone.forward()
    assert phone.step == "body"  # the height still has to be put right
    phone.answer({"height_cm": "168", "eaten": "10", "meter": "4.5"})
    assert phone.action == "advise"
    assert "Enter the repeat" not in phone.text


def test_a_reading_is_judged_only_when_whole_and_a_low_one_is_repeated_once(phone):
    phone.screen(HIGH_RISK, until="glucose")
    phone.page.locator("[name=meter]").press_sequentially("2.4")
    assert phone.step == "glucose"
    phone.forward()
    assert phone.action == "urgent"
    phone.shows("give sugar")
    phone.press("Enter the repeat")
    phone.enter(had_sugar="no")
    phone.page.get_by_label("LO (too low").click()
    phone.forward()
    assert phone.action == "urgent"
    assert ("Enter the repeat" in phone.text, "Enter the test after sugar" in phone.text) == (False, True)


def test_a_reading_after_sugar_replaces_nothing_and_the_referral_stands(phone, tmp_path):
    phone.screen(LOW_RISK | {"eaten": "10", "meter": "2.4"})
    phone.press("Enter the repeat")
    phone.enter(meter="5.2")
    phone.try_forward()
    assert phone.page.locator("#had_sugar .complaint").inner_text() == "This answer is needed."
    phone.enter(had_sugar="yes")
    phone.enter(meter="5.2")
    phone.forward()
    assert phone.action == "urgent"
    phone.forward()
    assert "Unfinished" not in phone.text
    names = ("replaces", "fasting_glucose_mmol", "random_glucose_mmol")
    rows = phone.export(tmp_path / "out.csv")
    assert [[row[name] for name in names] for row in rows] == [["", "2.4", ""], ["", "", "5.2"]]


def test_anyone_may_bring_a_reading_and_a_meter_s_limit_is_urgent(open_tab, publish, tmp_path):
    phone = open_tab(publish()).set_up("mgdl")
    phone.screen(LOW_RISK | {"eaten": "3", "meter": ">600"})
    assert phone.action == "urgent"
    phone.forward()
    assert phone.export(tmp_path / "out.csv")[0]["random_glucose_mgdl"] == ">600"


def test_implausible_and_missing_answers_are_named_and_block_the_way(phone):
    phone.press("New screening")
    phone.enter(consent="yes")
    phone.try_forward()
    assert phone.page.locator("#danger_signs .complaint").inner_text() == "This answer is needed."
    phone.answer(HIGH_RISK, until="body")
    phone.enter(height_cm="225", weight_kg="35", waist_cm="34", sbp="80", dbp="100", pulse="7o")
    phone.try_forward()
    assert phone.page.locator(".complaint:visible").all_inner_texts() == [
        "This height and weight do not fit together. Check both.",
        "This waist is too small. Use centimetres, not inches, and check the weight.",
        "The upper pressure must be above the lower one. Check both.",
        "Enter a number from 30 to 220.",
    ]


def test_an_answer_that_no_longer_applies_is_dropped(phone):
    phone.screen({}, until="person")
    phone.enter(age="19", sex="female", pregnant="yes")
    phone.answer(HIGH_RISK)
    assert phone.action == "test"


def test_nothing_is_kept_without_consent(phone):
    phone.press("New screening")
    phone.enter(consent="yes", danger_signs="no")
    phone.enter(consent="no")
    phone.shows("Without consent, do not screen.")
    phone.wait_until_saved()
    phone.page.reload()
    phone.shows("People recorded: 0")
    assert "Unfinished" not in phone.text


def test_an_emergency_is_shown_before_consent_but_saved_only_with_it(phone):
    phone.press("New screening")
    phone.enter(danger_signs="drowsy")
    phone.shows("Go to a clinic today")
    phone.try_forward()
    assert phone.step == "danger"
    phone.page.locator("[name=consent][value=yes]").click()
    assert phone.action == "urgent"


def test_a_double_tap_does_not_pass_a_screen_unread(phone):
    phone.screen(HIGH_RISK, until="glucose")
    phone.enter(meter="HI")
    phone.stop_time()
    phone.page.locator("footer .primary").dblclick()
    assert phone.action == "urgent"


@pytest.mark.parametrize(("share", "picked"), [(1, "yes"), (0, "no")])
def test_the_audit_draw_asks_for_a_test_and_saves_its_chance(open_tab, publish, tmp_path, share, picked):
    phone = open_tab(publish(audit_share=share)).set_up()
    phone.screen(LOW_RISK)
    assert ("Picked at random" in phone.text) == bool(share)
    phone.forward()
    assert ("Glucose test" in phone.text) == bool(share)
    (row,) = phone.export(tmp_path / "out.csv")
    assert (row["selection_chance"], row["audit_selected"]) == (str(share), picked)


def test_changing_answers_does_not_draw_again(open_tab, publish):
    phone = open_tab(publish(audit_share=0.5)).set_up()
    phone.page.evaluate("() => { crypto.getRandomValues = (list) => list.fill(2 ** 32 * 0.9) }")
    phone.screen(LOW_RISK)
    phone.page.evaluate("() => { crypto.getRandomValues = (list) => list.fill(2 ** 32 * 0.1) }")
    phone.press("Change answers")
    phone.answer({})
    assert "Picked at random" not in phone.text
