"""What the app takes from a programme file."""

import pytest

from glyscreen.history.codes import new_code
from web.phone import HIGH_RISK, LOW_RISK, hosting

PROGRAMME = """
name = "Lake </script> district"
glucose_unit = "mgdl"
youngest_age = 30
workers = ["W01", "W02"]
clinics = ["Ferry health centre", "District hospital"]
[villages]
Ferry = { clinic = "Ferry health centre" }
Hilltop = {}
[questions]
insured = { label = { en = "Has insurance?", sw = "Ana bima?" } }
work = { label = "Main work", choices = ["Farming", "Fishing"] }
walk = { label = "Minutes' walk", kind = "number" }
[server]
url = "https://central.example.org"
"""
REFERRED = HIGH_RISK | {"eaten": "10", "meter": "150"}


@pytest.fixture
def phone(open_tab, publish):
    return open_tab(publish(programme=PROGRAMME)).set_up("mgdl", worker="W02", village="Ferry")


def test_the_command_builds_it_in_and_a_worker_must_pick_from_its_lists(cli, open_tab, tmp_path):
    (tmp_path / "programme.toml").write_text(PROGRAMME, encoding="utf-8")
    cli("export", "web", "-o", "site")
    assert "central.example.org" not in (tmp_path / "site/index.html").read_text(encoding="utf-8")
    with hosting(tmp_path / "site") as address:
        phone = open_tab(address)
        phone.shows("Lake </script> district")
        phone.try_forward()
        assert phone.page.locator(".wrong").evaluate_all("(all) => all.map(({ id }) => id)") == ["worker", "village"]
        assert phone.page.is_checked("[value=mgdl]")


def test_a_referral_goes_to_the_village_s_clinic_or_the_one_picked_and_the_village_is_remembered(phone, tmp_path):
    phone.screen(REFERRED)
    assert phone.page.input_value("[name=referred_to]") == "Ferry health centre"
    phone.enter(referred_to="District hospital")
    phone.follow_up({"eaten": "10", "meter": "160"})
    phone.press("Referral slip")
    phone.shows("Clinic to go to: District hospital")
    for answers in (REFERRED | {"village": "Hilltop"}, HIGH_RISK):
        phone.home()
        phone.screen(answers)
    rows = phone.export(tmp_path / "out.csv")
    assert [(row["worker"], row["village"], row["referred_to"]) for row in rows] == [
        ("W02", "Ferry", "Ferry health centre"),
        *[("W02", "Ferry", "District hospital")] * 2,
        *[("W02", "Hilltop", "")] * 2,
    ]


def test_extra_answers_are_asked_at_a_screening_and_reach_the_register(phone, cli, tmp_path):
    phone.screen(HIGH_RISK, until="extra")
    phone.enter(extra_insured="yes", extra_work="Fishing", extra_walk="far")
    phone.try_forward()
    phone.shows("Enter a number.")
    phone.answer(HIGH_RISK | {"extra_walk": "१२,५"})
    phone.press("Change answers")
    phone.answer({}, until="extra")
    phone.enter(extra_work="")
    phone.answer({})
    phone.follow_up({}, until="extra")
    rows = phone.export(tmp_path / "out.csv")
    assert [[row[f"extra_{name}"] for name in ("insured", "work", "walk")] for row in rows] == [
        ["yes", "Fishing", "12.5"],
        ["yes", "", "12.5"],
        ["", "", ""],
    ]
    cli("register", "import", "out.csv")
    assert "yes,12.5,Fishing" in cli("register", "export").stdout


def test_someone_young_and_well_needs_a_yes_which_changes_no_result(phone):
    phone.screen(LOW_RISK, until="person")
    phone.fill_step(LOW_RISK | {"too_young": "no"})
    phone.shows("Not screened, and nothing is saved.")
    phone.forward()
    assert ("People recorded: 0" in phone.text, "Unfinished" in phone.text) == (True, False)

    phone.screen(LOW_RISK, until="person")
    phone.enter(age="19", sex="female", symptoms="yes")
    assert "too_young" not in phone.asked
    phone.enter(none="yes")
    phone.try_forward()
    phone.shows("from the age of 30")
    phone.answer(LOW_RISK | {"too_young": "yes"}, until="extra")
    phone.forward()
    phone.answer(LOW_RISK)
    assert phone.action == "routine"


def test_someone_from_another_phone_is_not_given_this_one_s_village_or_clinic(phone, tmp_path):
    phone.press("Find a person")
    phone.enter(search=new_code())
    phone.follow_up(REFERRED)
    assert (phone.action, phone.page.input_value("[name=referred_to]")) == ("refer", "")
    assert phone.export(tmp_path / "out.csv")[0]["village"] == ""
