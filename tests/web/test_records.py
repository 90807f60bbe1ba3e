"""Follow-up, the due list, and the export as the rest of the product reads it."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from glyscreen.decision.fields import FIELD
from glyscreen.history.codes import new_code
from glyscreen.history.records import RECORD_COLUMNS
from web.phone import HIGH_RISK, LOW_RISK


def add_glucose(phone, reading):
    phone.follow_up({"eaten": "10", "meter": reading})


def test_a_person_stays_due_from_test_to_clinic(phone):
    phone.screen(HIGH_RISK)
    code = phone.code
    phone.forward()
    assert phone.listed == [code]
    phone.press(code)
    add_glucose(phone, "7.4")
    assert phone.action == "refer"
    add_glucose(phone, "4.4")
    assert phone.action == "refer"
    phone.shows("An earlier result still needs a clinic visit.")

    phone.press("Referral slip")
    phone.page.emulate_media(media="print")
    assert all(text in phone.text for text in (code, "within two weeks", "7.4", "needs confirming"))
    assert "Back" not in phone.text
    phone.page.emulate_media(media="screen")
    phone.press("Back")
    for outcome, left in (("did_not_attend", [code]), ("diabetes", [])):
        phone.add_outcome(outcome)
        assert ("within two weeks" in phone.text) == bool(left)
        phone.forward()
        assert phone.listed == left
        phone.open_person(code)


def test_a_follow_up_shows_the_action_that_batch_gives_it(phone, cli, tmp_path):
    cases = [
        (LOW_RISK | {"symptoms": "yes"}, "4.8", "refer"),
        (HIGH_RISK | {"weight_loss": "yes"}, "7.4", "urgent"),
        (HIGH_RISK | {"sbp": "190"}, "4.8", "urgent"),
        (HIGH_RISK | {"eaten": "10", "meter": "2.5"}, "7.4", "urgent"),
    ]
    for answers, reading, action in cases:
        phone.screen(answers)
        add_glucose(phone, reading)
        assert phone.action == action
        phone.forward()
    phone.export(tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO(cli("batch", "out.csv").stdout.lstrip("\ufeff"))))
    assert [(row["fasting_glucose_mmol"], row["action"]) for row in rows[1::2]] == [case[1:] for case in cases]


def test_a_follow_up_asks_about_today_and_stores_nothing_carried(phone, tmp_path):
    phone.screen(HIGH_RISK | {"sbp": "150", "eaten": "3", "meter": "8.2"})
    phone.press("Follow-up visit")
    assert phone.asked == ["danger_signs"]
    phone.answer({}, until="person")
    assert phone.asked == ["diagnosed_diabetes", "symptoms", "weight_loss"]
    phone.answer({}, until="body")
    assert phone.asked == ["sbp", "dbp", "pulse"]
    phone.answer({"eaten": "10", "meter": "4.4"})
    assert phone.action == "advise"
    phone.shows("Have your blood pressure checked again")
    phone.forward()
    first, second = phone.export(tmp_path / "out.csv")
    assert {name: second[name] for name in FIELD if second[name] not in ("", "no")} == {
        "fasting_glucose_mmol": "4.4",
        "hours_since_meal": "10",
    }
    assert (second["follows"], second["seen_earlier"]) == (first["record_id"], "raised_pressure")


def test_an_answer_asked_because_of_an_earlier_visit_is_exported(phone, tmp_path):
    phone.screen(HIGH_RISK | {"symptoms": "yes"})
    phone.follow_up({"eaten": "10", "meter": "5", "ketones": "yes"})
    phone.forward()
    rows = phone.export(tmp_path / "out.csv")
    assert [(row["symptoms"], row["ketones"]) for row in rows] == [("yes", "no"), ("", "yes")]


def test_a_clock_that_jumps_back_does_not_reorder_visits_and_late_ones_are_overdue(phone):
    now = datetime.now(UTC)
    phone.screen(HIGH_RISK)
    phone.page.clock.set_fixed_time(now - timedelta(days=400))
    add_glucose(phone, "7.4")
    assert phone.action == "refer"
    phone.page.clock.set_fixed_time(now)
    phone.forward()
    phone.shows("Overdue")


def test_people_are_listed_and_exported_in_the_order_they_came_whatever_the_clock(phone, tmp_path):
    codes = []
    for year in (2031, 2031, 2031, 2001):
        phone.page.clock.set_fixed_time(datetime(year, 1, 1, tzinfo=UTC))
        phone.screen({"danger_signs": "chest"})
        codes.append(phone.code)
        phone.forward()
    assert [row["participant_code"] for row in phone.export(tmp_path / "out.csv")] == codes
    phone.press("Find a person")
    assert phone.listed == codes[::-1]


def test_the_export_goes_into_batch_and_the_register_with_no_mapping(open_tab, publish, cli, tmp_path):
    markup = '<img src=x onerror="alert(1)">, गाँव'
    phone = open_tab(publish()).set_up(worker="=1+1", village=markup)
    phone.screen(LOW_RISK | {"household": "007", "weight_kg": "५२,५"})
    phone.forward()
    phone.screen(HIGH_RISK | {"sbp": "200", "pulse": "-5"})
    phone.add_outcome("other")
    phone.forward()
    phone.screen(HIGH_RISK)
    add_glucose(phone, "٧٫٤")
    referred = phone.code
    phone.forward()
    assert markup in phone.text
    assert phone.page.locator("img").count() == 0
    phone.shows("Visits not yet exported: 5")
    rows = phone.export(tmp_path / "out.csv")
    phone.shows("Nothing is waiting to be exported.")

    assert list(rows[0]) == [*RECORD_COLUMNS, *FIELD]
    assert [rows[0][name] for name in ("worker", "village", "household", "weight_kg")] == [
        "'=1+1",
        markup,
        "007",
        "52.5",
    ]
    assert abs(datetime.fromisoformat(rows[0]["recorded_at"]) - datetime.now(UTC)) < timedelta(minutes=10)
    assert [row["seen_action"] for row in rows] == ["routine", "urgent", "", "test", "refer"]
    assert phone.export(tmp_path / "again.csv") == rows

    for row in csv.DictReader(io.StringIO(cli("batch", "out.csv").stdout.lstrip("\ufeff"))):
        if row["seen_action"]:
            assert (row["action"], row["reasons"]) == (row["seen_action"], row["seen_reasons"])
            assert abs(float(row["risk"]) - float(row["seen_risk"])) < 1e-5
    cli("register", "import", "out.csv")
    register = cli("register", "export").stdout
    cli("register", "import", "again.csv")
    assert cli("register", "export").stdout == register
    waiting = csv.DictReader(io.StringIO(cli("register", "due").stdout.lstrip("\ufeff")))
    assert [row["participant_code"] for row in waiting] == phone.listed == [referred, rows[1]["participant_code"]]


def test_finding_a_person_checks_the_code(phone):
    phone.screen(LOW_RISK)
    code = phone.code
    phone.forward()
    phone.press("Find a person")
    phone.enter(search=code[:-1] + str((int(code[-1]) + 1) % 10))
    phone.shows("This code is not valid.")
    phone.enter(search=code[5:].replace("-", " ").translate(str.maketrans("0123456789", "०१२३४५६७८९")))
    assert phone.listed == [code]


@pytest.mark.parametrize(("sent", "action"), [("yes", "refer"), ("no", "advise"), ("unknown", "advise")])
def test_a_code_from_another_device_starts_a_follow_up_that_is_never_routine(phone, tmp_path, sent, action):
    code = new_code()
    phone.press("Find a person")
    phone.enter(search=code)
    phone.press("Follow-up visit")
    phone.enter(sent_to_clinic=sent)
    assert ("clinic_outcome" in phone.asked) == (sent == "yes")
    phone.answer(LOW_RISK | {"eaten": "10", "meter": "4.5"})
    assert (phone.action, phone.code) == (action, code)
    phone.shows("The earlier records are not here.")
    phone.forward()
    (row,) = phone.export(tmp_path / "out.csv")
    assert (row["visit"], row["sent_to_clinic"], row["selection_chance"]) == (
        "follow_up",
        sent.replace("unknown", ""),
        "",
    )


def test_one_finding_closes_two_referrals_and_several_may_be_ticked(phone, tmp_path):
    phone.screen(HIGH_RISK | {"eaten": "10", "meter": "7.4"})
    add_glucose(phone, "7.8")
    phone.add_outcome("did_not_attend", "hypertension", "no_diabetes", "diabetes")
    assert phone.needs == []
    phone.forward()
    assert phone.listed == []
    finding = phone.export(tmp_path / "out.csv")[-1]
    assert (finding["clinic_outcome"], finding["typed_later"]) == ("diabetes hypertension", "")


def test_a_normal_reading_at_a_follow_up_leaves_an_urgent_need_open_and_is_not_cut_short(phone):
    phone.screen(LOW_RISK | {"eaten": "10", "meter": "2.8"})
    phone.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=1))
    phone.page.reload()
    assert phone.action == "urgent"
    assert "Enter the repeat" not in phone.text
    phone.follow_up({}, until="glucose")
    phone.answer({"eaten": "10", "meter": "5.0"})
    assert phone.action == "urgent"
    assert "give sugar" not in phone.text
    assert "Overdue" in phone.needs[0]


def test_a_child_who_was_urgent_for_thirst_can_still_be_tested(phone):
    phone.screen({"age": "9", "sex": "male", "symptoms": "yes"})
    assert phone.action == "urgent"
    phone.follow_up({}, until="glucose")
    phone.answer({"eaten": "3", "meter": "25.5"})
    phone.shows("Glucose is dangerously high.")


def test_a_diagnosed_person_s_retest_is_a_follow_up_and_a_second_low_is_urgent(phone, tmp_path):
    diagnosed = {"diagnosed_diabetes": "yes", "in_diabetes_care": "yes", "eaten": "3", "meter": "3.5"}
    phone.screen(HIGH_RISK | diagnosed)
    assert phone.action == "refer"
    phone.press("Enter the test after sugar")
    phone.answer({"in_diabetes_care": "yes", "eaten": "3", "meter": "3.3"})
    assert phone.action == "urgent"
    phone.forward()
    rows = phone.export(tmp_path / "out.csv")
    assert [(row["visit"], row["replaces"]) for row in rows] == [("screening", ""), ("follow_up", "")]


def test_a_visit_with_nothing_measured_leaves_a_recheck_open(phone):
    phone.screen(LOW_RISK | {"sbp": "148"})
    needs = phone.needs
    phone.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=9))
    phone.follow_up({})
    assert (phone.action, phone.needs) == ("advise", needs)
    phone.follow_up({"sbp": "150", "dbp": "94"})
    assert phone.action == "refer"


def test_years_on_a_person_is_due_again_older_and_an_old_reading_excuses_no_test(phone):
    phone.screen(HIGH_RISK | {"age": "40", "eaten": "10", "meter": "4.2"})
    code = phone.code
    phone.forward()
    assert phone.listed == []
    phone.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=1080))
    phone.open_person(code)
    phone.follow_up({})
    phone.forward()
    phone.shows("New screening due")
    assert "Male · 42\n" in phone.text
    phone.press(code)
    phone.press("Screen this person again")
    phone.answer(HIGH_RISK | {"age": "43"})
    assert phone.action == "test"


def test_a_need_from_a_reset_clock_is_due_now(phone):
    phone.page.clock.set_fixed_time(datetime(1970, 1, 2, tzinfo=UTC))
    phone.screen(HIGH_RISK | {"eaten": "10", "meter": "8"})
    assert phone.needs[0] == "Clinic visit"
    code = phone.code
    phone.forward()
    assert phone.listed == [code]


def test_going_through_the_answers_and_changing_none_makes_no_record(phone, tmp_path):
    phone.screen(HIGH_RISK)
    code = phone.code
    phone.press("Change answers")
    phone.answer(HIGH_RISK)
    assert (phone.code, phone.action) == (code, "test")
    phone.forward()
    assert len(phone.export(tmp_path / "export.csv")) == 1
