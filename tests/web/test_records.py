"""Follow-up, the due list, and the export as the rest of the product reads it."""

import csv
import io
from datetime import UTC, datetime, timedelta

from glyscreen.decision.fields import FIELD
from glyscreen.history.codes import new_code
from glyscreen.history.records import RECORD_COLUMNS
from web.phone import HIGH_RISK, LOW_RISK


def due(phone):
    return phone.page.locator(".people:not(.drafts) .code").all_inner_texts()


def add_glucose(phone, reading):
    phone.press("Add a glucose result")
    phone.answer({"eaten": "no", "glucose": reading})


def add_outcome(phone, outcome):
    phone.press("Add what the clinic found")
    phone.enter(clinic_outcome=outcome)
    phone.forward()


def test_a_person_stays_due_from_test_to_clinic(phone):
    phone.screen(HIGH_RISK)
    code = phone.code
    phone.forward()
    assert due(phone) == [code]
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
        add_outcome(phone, outcome)
        assert ("within two weeks" in phone.text) == bool(left)
        phone.forward()
        assert due(phone) == left
        with phone.changing():
            phone.page.goto(f"{phone.address}#person/{code}")


def test_a_follow_up_shows_the_action_that_batch_gives_it(phone, cli, tmp_path):
    cases = [
        (LOW_RISK | {"symptoms": "yes"}, "4.8", "refer"),
        (HIGH_RISK | {"weight_loss": "yes"}, "7.4", "urgent"),
        (HIGH_RISK | {"sbp": "190"}, "4.8", "urgent"),
        (HIGH_RISK | {"eaten": "no", "glucose": "2.5"}, "7.4", "urgent"),
    ]
    for answers, reading, action in cases:
        phone.screen(answers)
        phone.press("Add a glucose result")
        phone.answer({"eaten": "no", "glucose": reading, "sex": "female", "symptoms": "no", "weight_loss": "no"})
        assert phone.action == action
        phone.forward()
    phone.export(tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO(cli("batch", "out.csv").stdout.lstrip("\ufeff"))))
    assert [(row["sex"], row["fasting_glucose_mmol"], row["action"]) for row in rows[1::2]] == [
        (answers["sex"], reading, action) for answers, reading, action in cases
    ]


def test_an_earlier_reading_still_counts_but_is_exported_once(phone, tmp_path):
    phone.screen(HIGH_RISK | {"sbp": "150", "eaten": "yes", "glucose": "8.2"})
    add_glucose(phone, "4.4")
    assert phone.action == "advise"
    phone.shows("Have your blood pressure checked again")
    phone.forward()
    rows = phone.export(tmp_path / "out.csv")
    columns = ("waist_cm", "sbp", "random_glucose_mmol", "fasting_glucose_mmol")
    assert [[row[name] for name in columns] for row in rows] == [["122", "150", "8.2", ""], ["122", "", "", "4.4"]]


def test_an_answer_asked_because_of_an_earlier_visit_is_exported(phone, tmp_path):
    phone.screen(HIGH_RISK | {"symptoms": "yes"})
    phone.press("Add a glucose result")
    phone.answer({"eaten": "no", "glucose": "5", "ketones": "yes"})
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
        phone.screen({"danger_signs": "yes"})
        codes.append(phone.code)
        phone.forward()
    assert [row["participant_code"] for row in phone.export(tmp_path / "out.csv")] == codes
    phone.press("Find a person")
    assert due(phone) == codes[::-1]


def test_the_export_goes_into_batch_and_the_register_with_no_mapping(open_tab, publish, cli, tmp_path):
    markup = '<img src=x onerror="alert(1)">, गाँव'
    phone = open_tab(publish()).set_up(worker="=1+1", village=markup)
    phone.screen(LOW_RISK | {"household": "007", "weight_kg": "५२,५"})
    phone.forward()
    phone.screen(HIGH_RISK | {"sbp": "200", "pulse": "-5"})
    add_outcome(phone, "other")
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
    waiting = cli("register", "due").stdout
    assert [row["participant_code"] in waiting for row in rows] == [row["participant_code"] == referred for row in rows]


def test_finding_a_person_checks_the_code_and_erasing_leaves_nothing(phone):
    phone.screen(LOW_RISK)
    code = phone.code
    phone.forward()
    phone.press("Find a person")
    phone.enter(search=code[:-1] + str((int(code[-1]) + 1) % 10))
    phone.shows("This code is not valid.")
    phone.enter(search=new_code())
    phone.shows("Screen under this code")
    phone.enter(search=code[5:].replace("-", " ").translate(str.maketrans("0123456789", "०१२३४५६७८९")))
    phone.press(code)
    phone.page.get_by_text("Visits", exact=True).click()
    phone.press("Erase this person")
    phone.wait_until_saved()
    phone.page.reload()
    phone.shows("People recorded: 0")
