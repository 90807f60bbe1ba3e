"""What a programme file does to the form."""

import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from pyxform.xls2xform import convert

from glyscreen.languages import load_language
from glyscreen.model import load_model
from glyscreen.programme import load_programme
from glyscreen.programme.server import Server
from glyscreen_export.xlsform import xlsform
from glyscreen_export.xlsform.survey import Form
from xlsform.javarosa import open_form, require_java, to_xform
from xlsform.people import FOLLOW_UP, SCREENING, reading, without
from xlsform.test_into_batch import exported, write

say = load_language()
TRICKY = "=1+1 ${age} <b>O'Neil</b> [a](b) *c* _d_ instance('yes_no')/root"
PROGRAMME = f"""
name = "{TRICKY}"
glucose_unit = "mgdl"
youngest_age = 30
keep_contacts = true
workers = ["W_01", "Ann O'Neil"]
clinics = ["Ferry health centre", "{TRICKY}"]
[villages]
"Ferry point" = {{ clinic = "Ferry health centre" }}
"{TRICKY}" = {{ clinic = "{TRICKY}" }}
"Hilltop" = {{}}
[questions]
insured = {{ label = {{ en = "Has health insurance?", sw = "Ana bima ya afya?" }} }}
work = {{ label = "{TRICKY}", choices = ["Net fishing", "{TRICKY}"] }}
walk_minutes = {{ label = "Minutes' walk", kind = "number" }}
"""
SERVER = '[server]\nurl = "https://central.example.org"\n'
THERE = {"worker": "W_01", "village": "Ferry point"}
EXTRAS = {"calc_yes_no_extra_insured": "yes", "calc_choice_extra_work": TRICKY, "calc_number_extra_walk_minutes": 45}


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    (path := tmp_path_factory.mktemp("programme") / "programme.toml").write_text(PROGRAMME, encoding="utf-8")
    return load_programme(path)


@pytest.fixture(scope="module")
def phone(programme):
    with open_form(to_xform(load_model(), programme=programme)) as opened:
        yield opened


def test_lists_are_picked_from_and_their_names_stay_text(phone):
    saved = phone.work_through(SCREENING | EXTRAS | {"worker": "Ann O'Neil", "village": TRICKY} | reading(140, "mgdl"))
    assert (saved["worker"], saved["village"], saved["referred_to"]) == ("Ann O'Neil", TRICKY, TRICKY)
    assert [saved[f"extra_{name}"] for name in ("insured", "work", "walk_minutes")] == ["yes", TRICKY, "45"]
    for name in ("village", "referred_to", "calc_choice_extra_work"):
        label = phone.choices(name)[TRICKY]
        assert label.replace("\u200b", "").replace("\\", "") == TRICKY and "\\*c\\*" in label and "<b>" not in label


def test_a_clinic_is_asked_only_at_a_referral_and_starts_as_the_villages(phone):
    assert "referred_to" not in phone.work_through(SCREENING | THERE | reading(85, "mgdl"))
    phone.answer(calc_number_1=140)
    assert phone.saved()["referred_to"] == "Ferry health centre"
    phone.answer(referred_to=TRICKY, calc_number_1=150)
    assert phone.saved()["referred_to"] == TRICKY
    phone.answer(village="Hilltop")
    assert "referred_to" not in phone.saved() and phone.can_finish()


def test_a_follow_up_in_another_village_does_not_change_their_clinic(phone):
    saved = phone.work_through(FOLLOW_UP | THERE | reading(140, "mgdl"))
    assert (saved["seen_action"], "referred_to" in saved) == ("refer", False)


def test_the_next_form_starts_with_the_same_worker_village_and_clinic_and_the_programmes_unit(phone):
    phone.work_through(SCREENING | THERE)
    phone.attach("last-saved.xml", phone.send("submission"))
    saved = phone.work_through(SCREENING | without(reading(140, "mgdl"), "calc_scale"))
    assert saved.items() >= {**THERE, "referred_to": "Ferry health centre", "fasting_glucose_mgdl": "140"}.items()


@pytest.mark.parametrize(
    ("answers", "is_asked"),
    [
        ({}, True),
        ({"symptoms": "unknown"}, True),
        ({"age": 30}, False),
        (without(FOLLOW_UP, "age"), False),
        *(({name: "yes"}, False) for name in ("danger_signs", "symptoms", "weight_loss", "diagnosed_diabetes")),
    ],
)
def test_someone_young_and_well_needs_a_yes(phone, answers, is_asked):
    phone.work_through(SCREENING | THERE | {"age": 29} | answers, until="calc_young")
    assert phone.can_finish() != is_asked
    if is_asked:
        assert say("programme.not_screened") in phone.send("answer", "calc_young", "no")


def test_the_programme_changes_no_result(phone):
    visit = SCREENING | THERE | EXTRAS | {"age": 22, "calc_young": "yes"} | reading(115, "mgdl")
    with open_form(to_xform(load_model())) as bare:
        seen = [{n: text for n, text in each.work_through(visit).items() if "seen_" in n} for each in (phone, bare)]
    assert seen[0] == seen[1] and seen[0]["seen_action"] == "advise"


@pytest.mark.parametrize(("language", "joiner"), [(None, "-"), ("en", "/")])
def test_an_export_gives_the_register_the_names_and_answers_but_no_contacts(
    cli, tmp_path, phone, programme, language, joiner
):
    contacts = {"contact_name": "Amani Otieno", "contact_phone": "0700123456"}
    young = {"age": 22, "calc_young": "yes", "village": TRICKY}
    assert (
        phone.work_through(SCREENING | THERE | EXTRAS | contacts | young | reading(140, "mgdl")).items()
        >= contacts.items()
    )
    book = openpyxl.load_workbook(io.BytesIO(xlsform(load_model(), [say], programme)))
    assert {cell.data_type for page in book for row in page for cell in row if cell.value} == {"s"}
    tables = {name: list(book[name].values) for name in ("survey", "choices")}
    sheets = {name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for name, rows in tables.items()}
    write(tmp_path / "export.csv", exported(sheets, [phone.saved()], language, joiner), ";")
    cli("register", "import", "export.csv")
    text = cli("register", "export").stdout
    (row,) = csv.DictReader(io.StringIO(text))
    assert [row[name] for name in ("village", "referred_to", "extra_work")] == [f"'{TRICKY}"] * 3
    assert (row["worker"], row["extra_insured"]) == ("W_01", "yes") and "Otieno" not in text and "0700" not in text


def test_questions_share_a_list_only_if_their_choices_read_the_same(programme):
    programme = replace(programme, server=Server("https://central.example.org", 1, ""))
    book = openpyxl.load_workbook(io.BytesIO(xlsform(load_model(), [say], programme)))
    labels = {(list_name, value): label for list_name, value, label, *_ in book["choices"].values}
    lists = {name: kind.partition(" ")[2] for kind, name, *_ in book["survey"].values}
    for row in Form(load_model(), programme).rows():
        assert [labels[lists[row.name], value] for value in row.choices] == [text(say) for text in row.choices.values()]


def test_only_a_programme_with_a_server_gets_entities_and_odk_validate_accepts_them(cli, tmp_path, programme):
    require_java()
    assert "<entity" not in to_xform(load_model(), programme=programme)
    (tmp_path / "programme.toml").write_text(PROGRAMME + SERVER, encoding="utf-8")
    assert "central publish" in cli("export", "xlsform", "-o", "form.xlsx").stderr
    converted = convert(tmp_path / "form.xlsx", validate=True)
    form = ElementTree.fromstring(converted.xform)
    assert converted.warnings == [] and form.find(".//{*}entity") is not None
    assert form.find(".//{*}title").text.replace("\u200b", "").endswith(TRICKY)
