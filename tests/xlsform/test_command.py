"""The file that `glyscreen export xlsform` writes."""

import io
import subprocess
import sys
from dataclasses import replace
from xml.dom import minidom

import openpyxl
import pytest
from pyxform.xls2xform import convert

from glyscreen.history.records import COLUMNS
from glyscreen.languages import Language, bundled_codes, load_language
from glyscreen.model import load_model
from glyscreen.programme import Programme
from glyscreen.programme.server import Server
from glyscreen_export.xlsform import xlsform
from xlsform.javarosa import open_form, require_java, to_xform
from xlsform.people import SCREENING

ENGLISH = load_language()


def sheet(file, name):
    headings, *rows = openpyxl.load_workbook(file)[name].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


@pytest.mark.parametrize("name", ["dlpd", "shallow"])
def test_pyxform_and_odk_validate_accept_it_without_a_warning(cli, tmp_path, name):
    require_java()
    assert load_model(name).version in cli("export", "xlsform", "-o", "form.xlsx", "--model", name).stderr
    converted = convert(tmp_path / "form.xlsx", validate=True)
    assert converted.warnings == []
    assert len(minidom.parseString(converted.xform).getElementsByTagName("translation")) == len(bundled_codes())


def test_it_carries_the_models_version_and_settings(cli, tmp_path, model):
    adapted = model.with_settings(threshold=0.25)
    adapted.save(tmp_path / "adapted.tflite")
    cli("export", "xlsform", "-o", "form.xlsx", "--model", "adapted.tflite")
    assert sheet(tmp_path / "form.xlsx", "settings")[0]["version"].startswith(adapted.version)
    assert sheet(tmp_path / "form.xlsx", "model")[0].items() >= {"model": adapted.version, "threshold": "0.25"}.items()


def test_the_version_changes_only_with_the_form(model):
    reworded = Language("en", {**ENGLISH.texts, "question.age": "Age"})
    first, again, other = (xlsform(model, [language]) for language in (ENGLISH, ENGLISH, reworded))
    assert first == again
    assert sheet(io.BytesIO(first), "settings") != sheet(io.BytesIO(other), "settings")


def test_each_answer_keeps_the_path_that_forms_in_the_field_give_it(model):
    """A server exports the submissions of every version by the newest version's paths."""
    pages = {1: "consent", 2: "danger_signs", 4: "clinic_outcome", 5: "age", 6: "symptoms", 8: "family_history"}
    pages |= {9: "height_cm", 10: "sbp", 12: "calc_eaten", 14: "ketones"}
    kept = {f"/data/page_{page}/{name}" for page, name in pages.items()} | {"/data/page_12/ogtt_2h_mmol"}
    kept |= {"/data/fasting_glucose_mmol", "/data/calc_group_0/calc_random_digits", "/data/calc_draw"}
    programme = Programme(youngest_age=30, server=Server("https://central.example.org", 1, ""))
    forms = [to_xform(load_model()), to_xform(load_model("dlpd"), programme=programme), to_xform(model)]
    binds = (minidom.parseString(form).getElementsByTagName("bind") for form in forms)
    paths = [{bind.getAttribute("nodeset") for bind in own} for own in binds]
    answers = [{path for path in own if path.rpartition("/")[2] in COLUMNS} - {"/data/follows"} for own in paths]
    assert all(own >= kept for own in paths) and answers[0] == answers[1] == answers[2]


def test_a_refusal_names_the_cause_and_leaves_the_old_form(cli, tmp_path, model):
    replace(model, kind="research").save(tmp_path / "research.tflite")
    (tmp_path / "form.xlsx").write_text("old")
    assert (
        "research model" in cli("export", "xlsform", "-o", "form.xlsx", "--model", "research.tflite", status=2).stderr
    )
    assert "no language xx" in cli("export", "xlsform", "-o", "form.xlsx", "--lang", "xx", status=2).stderr
    assert ".xlsx" in cli("export", "xlsform", "-o", "form.xml", status=2).stderr
    assert (tmp_path / "form.xlsx").read_text() == "old"


def test_an_added_language_opens_first_and_is_marked_if_machine_translated(cli, tmp_path):
    header = 'msgid ""\nmsgstr ""\n"Language: pt\\n"\n"X-Machine-Translated: yes\\n"\n\n'
    entry = f'msgctxt "action.routine"\nmsgid "{ENGLISH("action.routine")}"\nmsgstr "Repetir em três anos"\n'
    (tmp_path / "pt.po").write_text(header + entry, encoding="utf-8")
    load_model().with_settings(threshold=0.999).save(tmp_path / "model.tflite")
    cli("export", "xlsform", "-o", "form.xlsx", "--lang", "pt.po", "--model", "model.tflite")
    with open_form(convert(tmp_path / "form.xlsx").xform) as phone:
        saved = phone.work_through(SCREENING)
        assert "REPETIR EM TRÊS ANOS" in phone.notes()
        assert ENGLISH("machine_translated") in phone.prompts()[0].hint
        assert ENGLISH("machine_translated") in phone.prompts()[-1].label
        phone.send("language", "English (en)")
        assert ENGLISH("action.routine") in phone.notes() and ENGLISH("machine_translated") not in phone.notes()
        assert phone.saved() == saved


def test_wording_and_a_models_name_stay_text(model):
    tricky = "=1+1 ${age} <b>x</b> [a](b) *c* instance('yes_no')/root"
    texts = dict.fromkeys(("question.sex", "choice.male", "form.title", "language.name"), tricky)
    languages, named = [Language("pt", {**ENGLISH.texts, **texts})], replace(model, name="Ann's ${age}")
    book = openpyxl.load_workbook(io.BytesIO(xlsform(named, languages)))
    assert {cell.data_type for page in book for row in page for cell in row if cell.value} == {"s"}
    with open_form(to_xform(named, languages)) as phone:
        saved = phone.work_through(SCREENING)
        (label,) = (question.label for question in phone.questions() if question.name == "sex")
    assert label.replace("\u200b", "").replace("\\", "") == tricky
    assert saved["seen_model"].startswith("Ann_s")


def test_it_needs_neither_tensorflow_nor_pyxform(tmp_path):
    blocked = "import sys; sys.modules.update(dict.fromkeys(['tensorflow', 'pyxform', 'pandas', 'openpyxl']))"
    command = f"{blocked}; from glyscreen.cli import main; main()"
    subprocess.run([sys.executable, "-c", command, "export", "xlsform", "-o", tmp_path / "form.xlsx"], check=True)
    assert sheet(tmp_path / "form.xlsx", "survey")
