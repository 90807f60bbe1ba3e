"""Real submissions, laid out as ODK Central and KoboToolbox export them, are read with no mapping."""

import csv
import io
import random
from xml.etree import ElementTree

import openpyxl
import pytest

from glyscreen.languages import bundled_codes, load_languages
from glyscreen.model import load_model
from glyscreen_export.xlsform import xlsform
from xlsform.javarosa import open_form, to_xform
from xlsform.people import FOLLOW_UP, SCREENING, SENT, random_follow_up, random_visit, reading

LAYOUTS = [(",", None, "-"), (";", None, "/"), (";", "en", "/"), *((";", code, "") for code in bundled_codes())]
# Forms in the field ask these too.
RETIRED = ("form.tested_before", "glucose.test_now", "glucose.eaten")


@pytest.fixture(scope="module")
def submissions():
    """Each as its values by name. The last two follow up the two before them."""
    seeded, saved = random.Random(1), []
    visits = [*(random_visit(seeded) for _ in range(10)), random_follow_up(seeded), SCREENING | reading("hi", "mgdl")]
    visits += [SCREENING | {"calc_more_results": "yes", "hba1c_pct": 7, "calc_load_1": 210, "sbp": 165}]
    visits += [SCREENING | {"family_history": "unknown"}]
    with open_form(to_xform(load_model())) as phone:

        def submit(answers):
            code = phone.work_through(answers)["participant_code"]
            root = ElementTree.fromstring(phone.send("submission"))
            saved.append({node.tag.rpartition("}")[2]: node.text or "" for node in root.iter()})
            return code

        codes = [submit(visit) for visit in visits]
        submit(SENT | {"clinic_outcome": "diabetes hypertension", "calc_card": codes[-2]})
        submit(FOLLOW_UP | reading(7.4) | {"calc_card": codes[-1]})
    return saved


@pytest.fixture(scope="module")
def sheets():
    book = openpyxl.load_workbook(io.BytesIO(xlsform(load_model(), load_languages())))
    tables = {name: list(book[name].values) for name in ("survey", "choices")}
    return {name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for name, rows in tables.items()}


def exported(sheets, submissions, language, joiner):
    """A column for every question, note and calculation. With a language, labels stand for names and values.

    Each choice of a multiple choice also has a column of its own.
    """

    def label(row):
        labels = (text for column, text in row.items() if column.startswith("label") and f"({language})" in column)
        return next(labels, None) or row["name"]

    group, columns = "", []
    for row in sheets["survey"]:
        if row["type"].endswith("_group"):
            group = label(row) + joiner if joiner and row["name"] else ""
            continue
        kind, _, list_name = row["type"].partition(" ")
        choices = {choice["name"]: label(choice) for choice in sheets["choices"] if choice["list_name"] == list_name}
        values = [submission.get(row["name"], "") for submission in submissions]
        cells = (
            [choices.get(value) or " ".join(map(choices.get, value.split())) for value in values] if choices else values
        )
        columns.append([group + label(row), *cells])
        for choice, text in choices.items() if kind == "select_multiple" else ():
            ticks = (value and int(choice in value.split()) for value in values)
            columns.append([f"{group}{label(row)}/{text}", *ticks])
    return list(zip(*columns, strict=True))


def write(path, rows, delimiter):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def batch(cli):
    done = cli("batch", "export.csv")
    delimiter = done.stdout[done.stdout.rindex("test_due") - 1]
    return list(csv.DictReader(io.StringIO(done.stdout), delimiter=delimiter)), done.stderr


@pytest.mark.parametrize(("delimiter", "language", "joiner"), LAYOUTS)
def test_batch_repeats_what_the_worker_saw(cli, tmp_path, sheets, submissions, delimiter, language, joiner):
    write(tmp_path / "export.csv", exported(sheets, submissions, language, joiner), delimiter)
    rows, notes = batch(cli)
    assert len(rows) == len(submissions) and not any(row["problems"] for row in rows)
    assert "is not used" not in notes
    for row in rows[:-2]:
        assert (row["action"], row["reasons"]) == (row["seen_action"], row["seen_reasons"])
        assert float(row["risk"] or -1) == pytest.approx(float(row["seen_risk"] or -1), abs=1e-5)
    assert [row["action"] for row in rows[-2:]] == ["not_screened", "refer"]


@pytest.mark.parametrize(("delimiter", "language", "joiner"), LAYOUTS[:3])
def test_the_register_joins_each_follow_up_to_its_screening(
    cli, tmp_path, sheets, submissions, delimiter, language, joiner
):
    write(tmp_path / "export.csv", exported(sheets, submissions[-4:], language, joiner), delimiter)
    cli("register", "import", "export.csv")
    due = cli("register", "due").stdout
    assert [submission["participant_code"] in due for submission in submissions[-2:]] == [False, True]


@pytest.mark.parametrize("language", load_languages(), ids=bundled_codes())
def test_the_questions_that_only_forms_in_the_field_ask_are_passed_over(cli, tmp_path, sheets, submissions, language):
    header, *rows = exported(sheets, submissions, language.code, "")
    labels = [language.texts[key] for key in RETIRED]
    write(tmp_path / "export.csv", [[*labels, *header], *(["yes", "no", "no", *row] for row in rows)], ";")
    rows, notes = batch(cli)
    assert len(rows) == len(submissions) and not any(label in notes for label in labels)


def test_choices_without_their_own_question_stop_the_reading(cli, tmp_path, sheets, submissions):
    columns = zip(*exported(sheets, submissions, None, ""), strict=True)
    kept = [column for column in columns if column[0] != "clinic_outcome"]
    write(tmp_path / "export.csv", zip(*kept, strict=True), ",")
    assert "one choice of clinic_outcome" in cli("batch", "export.csv", status=2).stderr
