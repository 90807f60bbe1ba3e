"""A phone's clock may be wrong, so the worker confirms the date and can mend any record's."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from glyscreen import History
from web.phone import HIGH_RISK

NOON = datetime.now(ZoneInfo("Asia/Kolkata")).replace(hour=12)  # where the phone is
REFERRED = HIGH_RISK | {"eaten": "10", "meter": "8"}
QUESTION = "Is this today's date?"


def day(ahead):
    return (NOON + timedelta(ahead)).date().isoformat()


def reopen(phone, ahead):
    phone.wait_until_saved()
    phone.page.clock.set_fixed_time(NOON + timedelta(ahead))
    phone.page.goto(phone.address)
    phone.page.wait_for_selector("header")


def test_it_asks_once_a_day_and_the_worker_s_date_goes_on_the_records(phone, tmp_path):
    phone.confirms_dates = False
    reopen(phone, 1)
    assert QUESTION in phone.text
    phone.forward()
    phone.screen(REFERRED)
    reopen(phone, 1)
    assert QUESTION not in phone.text

    reopen(phone, -5)
    phone.shows("One of the two dates is wrong.")
    phone.page.get_by_text("No", exact=True).click()
    phone.enter(today="1970-01-01")
    phone.try_forward()
    phone.shows("This date is not possible.")
    phone.enter(today=day(2))
    phone.forward()
    reopen(phone, -5)
    phone.screen({"danger_signs": "chest"})
    assert [row["recorded_at"][:10] for row in phone.export(tmp_path / "out.csv")] == [day(1), day(2)]


def test_it_asks_again_when_a_later_record_arrives(phone, other_phone, tmp_path):
    reopen(other_phone, 4)
    other_phone.pass_date()
    other_phone.screen(REFERRED)
    other_phone.export(tmp_path / "later.csv")
    phone.confirms_dates = False
    phone.import_file(tmp_path / "later.csv")
    phone.press("Done")
    phone.shows("One of the two dates is wrong.")
    phone.forward()
    phone.press(phone.listed[0])
    phone.open_visit("New screening")
    phone.press("Change the date or place")
    phone.enter(date=day(-1))
    phone.forward()
    reopen(phone, 1)
    assert (QUESTION in phone.text, "is wrong" in phone.text) == (True, False)


def test_a_date_is_mended_on_one_record_and_a_village_wherever_it_was_copied(phone, tmp_path):
    phone.screen(REFERRED | {"village": "Nroth", "household": "3"})
    phone.add_outcome("did_not_attend")
    phone.open_visit("New screening")
    phone.press("Change the date or place")
    phone.enter(date=day(3), village="North")
    phone.try_forward()
    phone.shows("This date is not possible.")
    phone.enter(date=day(-20))
    phone.forward()
    assert "Overdue" in phone.needs[0]
    rows = phone.export(tmp_path / "out.csv")
    screening, outcome = History(rows).visits
    assert (screening["recorded_at"][:10], outcome["recorded_at"]) == (day(-20), rows[1]["recorded_at"])
    assert [(visit["village"], visit["household"]) for visit in (screening, outcome)] == [("North", "3")] * 2
    assert screening["fasting_glucose_mmol"] == "8"
