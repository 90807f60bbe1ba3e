"""Correcting, withdrawing and erasing, on the phone and in the register that imports its exports."""

import csv
import io
from datetime import UTC, datetime, timedelta

from glyscreen import History
from glyscreen.decision.fields import FIELD
from web.phone import HIGH_RISK, LOW_RISK

REFERRED = HIGH_RISK | {"eaten": "10", "meter": "8"}


def registered(cli):
    rows = csv.DictReader(io.StringIO(cli("register", "list").stdout.lstrip("\ufeff")))
    return [(row["participant_code"], row["need"]) for row in rows]


def test_a_correction_replaces_a_visit_that_the_register_already_has(phone, cli, tmp_path):
    phone.screen(HIGH_RISK | {"eaten": "10", "meter": "15.4"})
    code = phone.code
    phone.forward()
    (first,) = phone.export(tmp_path / "first.csv")
    phone.press(code)
    phone.press("Change answers")
    phone.answer(LOW_RISK | {"age": "26", "meter": "5.4"})
    assert phone.action == "routine"
    phone.forward()
    phone.shows("Visits not yet exported: 1")
    unchanged, second = phone.export(tmp_path / "second.csv")
    assert (unchanged, second["replaces"]) == (first, first["record_id"])
    for name in ("second.csv", "first.csv"):
        cli("register", "import", name)
    assert registered(cli) == [(code, "rescreen")]


def test_a_correction_keeps_the_visit_s_time_and_worker_and_so_stays_overdue(open_tab, publish, tmp_path):
    phone = open_tab(publish()).set_up(worker="A")
    phone.page.clock.set_fixed_time(datetime.now(UTC) - timedelta(days=40))
    phone.screen(REFERRED | {"family_history": "unknown"})
    code = phone.code
    phone.page.clock.set_fixed_time(datetime.now(UTC))
    phone.forward()
    phone.page.get_by_label("Settings").click()
    phone.set_up("mgdl", worker="B")
    phone.press(code)
    phone.press("Change answers")
    phone.forward()
    phone.enter(age="61")
    while phone.step:
        phone.forward()
    phone.forward()
    phone.shows("Overdue")
    first, second = phone.export(tmp_path / "out.csv")
    changed = {name for name in first if first[name] != second[name]}
    assert changed == {"age", "seen_risk", "record_id", "replaces", "follows", "corrected_at", "corrected_by"}
    assert (second["worker"], second["corrected_by"]) == ("A", "B")


def test_a_danger_sign_added_by_a_correction_is_saved_at_once_with_the_other_answers(phone, tmp_path):
    phone.screen(REFERRED)
    phone.press("Change answers")
    phone.enter(danger_signs="chest")
    assert phone.action == "urgent"
    phone.forward()
    assert phone.export(tmp_path / "out.csv")[-1]["seen_reasons"] == "danger_signs diabetes_range"


def test_a_wrong_finding_is_corrected_withdrawn_and_restored(phone, tmp_path):
    phone.screen(REFERRED)
    phone.add_outcome("no_diabetes")
    phone.open_visit("No diabetes")
    phone.press("Change answers")
    phone.enter(clinic_outcome="intermediate")
    phone.forward()
    assert phone.needs[0].startswith("Glucose recheck")
    phone.open_visit("Prediabetes")
    phone.press("Withdraw this record")
    assert phone.action == "refer"
    phone.open_visit("Withdrawn")
    phone.press("Restore this record")
    assert phone.action == "advise"
    phone.forward()
    rows = phone.export(tmp_path / "out.csv")
    needs = [History(rows[:count]).need.name for count in range(1, len(rows) + 1)]
    assert needs == ["clinic", "rescreen", "glucose_recheck", "clinic", "glucose_recheck"]


def test_correcting_an_earlier_visit_changes_what_rested_on_it(phone):
    phone.screen(HIGH_RISK | {"symptoms": "yes"})
    phone.follow_up({"eaten": "3", "meter": "12.5"})
    assert phone.action == "urgent"
    phone.open_visit("New screening")
    phone.press("Change answers")
    phone.answer({"symptoms": "no"})
    assert phone.action == "refer"


def test_a_correction_keeps_a_finding_that_would_no_longer_be_asked_for(phone, tmp_path):
    phone.screen(REFERRED)
    phone.follow_up({"clinic_outcome": "diabetes", "in_diabetes_care": "yes"})
    phone.open_visit("New screening")
    phone.press("Change answers")
    phone.answer({"meter": "4.5"})
    phone.press("Change answers")
    phone.answer({"sbp": "120", "dbp": "80"})
    phone.forward()
    last = phone.export(tmp_path / "out.csv")[-1]
    assert (last["clinic_outcome"], last["sbp"]) == ("diabetes", "120")


def test_a_repeat_is_a_correction_with_every_other_answer_unchanged(phone, tmp_path):
    phone.screen(LOW_RISK | {"eaten": "10", "meter": "2.8"})
    phone.press("Enter the repeat")
    phone.answer({"meter": "5"})
    assert phone.action == "routine"
    phone.forward()
    first, second = phone.export(tmp_path / "out.csv")
    assert second["replaces"] == first["record_id"]
    assert {name: second[name] for name in FIELD if first[name] != second[name]} == {"fasting_glucose_mmol": "5"}


def test_someone_whose_only_visit_is_withdrawn_is_not_due_and_can_still_be_found(phone):
    phone.screen(REFERRED)
    code = phone.code
    phone.press("Change answers")
    phone.forward()
    phone.enter(age="61")
    phone.open_person(code)
    phone.open_visit("New screening")
    phone.press("Withdraw this record")
    phone.forward()
    assert (phone.listed, "Unfinished" in phone.text) == ([], False)
    phone.press("Find a person")
    phone.press(code)
    phone.open_visit("Withdrawn")
    phone.press("Restore this record")
    assert phone.action == "refer"


def test_an_erasure_leaves_one_bare_record_which_reaches_the_register(phone, cli, tmp_path):
    phone.screen(REFERRED | {"household": "12"})
    code = phone.code
    phone.forward()
    phone.export(tmp_path / "before.csv")
    phone.press(code)
    phone.press("Erase this person")
    phone.wait_until_saved()
    phone.page.reload()
    phone.shows("People recorded: 0")
    phone.shows("Visits not yet exported: 1")
    (row,) = phone.export(tmp_path / "after.csv")
    assert {name for name in row if row[name]} == {"participant_code", "record_id", "visit", "recorded_at", "device"}
    assert phone.export(tmp_path / "again.csv") == [row]

    phone.press("Find a person")
    phone.enter(search=code)
    phone.shows("were erased")
    assert "Follow-up visit" not in phone.text
    for name in ("before.csv", "after.csv", "before.csv"):
        cli("register", "import", name)
    assert registered(cli) == []
