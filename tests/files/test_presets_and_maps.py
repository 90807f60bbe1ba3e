import contextlib
import csv
import io
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyscreen.columns.headers import header_meaning
from glyscreen.columns.spellings import own_meaning
from glyscreen.decision.fields import FIELD
from glyscreen.errors import GlyscreenError
from glyscreen.files.reading import open_table
from glyscreen.files.table import Hints
from glyscreen.history.records import RECORD_COLUMNS
from glyscreen.languages import bundled_codes, load_language, load_languages
from glyscreen_export.xlsform import xlsform

EXAMPLES = Path(__file__).parents[2] / "examples"
STEPS_HEADERS = {
    3: "age,sex,t1,h1,h2a,h3,h6,h7a,h8,h9,m4a,m5a,m6a,m4b,m5b,m6b,m8,m11,m12,m14,m16a,m16b,b1,b5",
    2: "AGE,C1,T1,H1,H2A,H3A,H6,H7A,H8A,H8B,M11A,M12A,M13A,M11B,M12B,M13B,M5,M3,M4,M7,M16A,M16B,B1,B5",
}
STEPS_ROWS = """
77,2,2,2,,,2,,,,170,140,130,99,90,80,2,160,88,77,70,80,2,7.2
50,1,1,1,1,1,1,1,2,2,150,888,140,90,888,80,,888.8,666.6,888.8,,,1,7.2
60,1,88,1,2,,1,1,1,2,,,,,,,,,,,,,2,77.7
"""


@pytest.mark.parametrize("version", STEPS_HEADERS)
def test_steps(read, version):
    def answers(text):
        return dict(pair.split("=") for pair in text.split())

    assert read(STEPS_HEADERS[version] + STEPS_ROWS, preset="steps", glucose_unit="mmol") == [
        answers(
            "age=77 sex=female smoker=no hypertension_told=no bp_medication=no high_glucose_told=no "
            "diagnosed_diabetes=no sbp=135 dbp=85 pregnant=no height_cm=160 weight_kg=88 waist_cm=77 pulse=75 "
            "fasting_glucose_mmol=7.2"
        ),
        answers(
            "age=50 sex=male smoker=yes hypertension_told=yes bp_medication=yes high_glucose_told=yes "
            "diagnosed_diabetes=no sbp=145 dbp=85 random_glucose_mmol=7.2"
        ),
        answers(
            "age=60 sex=male hypertension_told=no bp_medication=no high_glucose_told=yes diagnosed_diabetes=yes "
            "in_diabetes_care=yes"
        ),
    ]


def test_steps_glucose_needs_its_unit_and_keeps_real_values_that_look_like_codes(read):
    text = "age,sex,b1,b5\n50,Women,2,88\n50,Men,2,777\n50,Men,2,999\n"
    with pytest.raises(GlyscreenError, match="--glucose-unit"):
        read(text, preset="steps")
    people = read(text, preset="steps", glucose_unit="mgdl")
    assert [person.get("fasting_glucose_mgdl") for person in people] == ["88", None, None]


def test_steps_other_items_raise_no_question_and_are_no_pressures(batch):
    text = "age,sex,m11a,m11b,m12a,m12b,t4a,p3a,b6,wstep1,valid\n"
    text += "50,2,120,80,120,80,3,2,1,12.5,1\n50,2,200,120,200,120,,,,1,0\n"
    notes = []
    (row,) = batch(text, notes, preset="steps")
    assert "already_diagnosed" not in row["reasons"] and not row["problems"]
    assert notes[-2:] == [
        "Left out 1 row(s) marked as not valid.",
        "If their answers are true, these of them need a clinic today: data row 2.",
    ]


def test_redcap_repeats_are_one_persons_visits_in_order(batch):
    text = "record_id,redcap_repeat_instrument,redcap_repeat_instance,age,sex,fbs_mmol,clinic_outcome,visit_complete\n"
    text += "1,,,62,male,,,2\n1,visit,1,,,8,,2\n1,visit,2,,,,no_diabetes,2\n1,visit,3,,,25,,2\n2,,,22,female,,,2\n"
    assert [row["action"] for row in batch(text, preset="redcap")] == ["test", "refer", "routine", "urgent", "routine"]


def test_a_map_gives_a_constant_bands_and_an_encoding(batch):
    toml = """
        encoding = "cp949"
        [columns]
        sex = { value = "female" }
        age = { column = "나이", values = { "50대" = 55 } }
        fasting_glucose_mgdl = 2
    """
    assert [row["action"] for row in batch("나이,혈당\n50대,352\n".encode("cp949"), toml=toml)] == ["urgent"]


def test_a_map_that_names_half_of_a_pressure_reads_both(read):
    (person,) = read("age,sex,Cuff\n50,f,13/11\n", toml='columns.sbp = { column = "Cuff", unit = "cmHg" }')
    assert (person["sbp"], person["dbp"]) == ("130", "110")


def test_a_second_table_under_names_that_only_a_map_knows(read):
    with pytest.raises(GlyscreenError, match="second table"):
        read(
            "a,s,x,y\n50,f,120,90\na,s,y,x\n50,f,400,120\n",
            toml='[columns]\nage="a"\nsex="s"\nsbp="x"\nrandom_glucose_mgdl="y"',
        )


def test_steps_does_not_guess_other_codings(read):
    with pytest.raises(GlyscreenError, match="coded 0 / 1"):
        read("age,sex\n50,1\n50,0\n", preset="steps")
    people = read("age,sex,h7a\n" + "".join(f"50,2,{code}\n" for code in "1234"), preset="steps")
    assert [person["high_glucose_told"] for person in people] == ["yes", "no", "no", "yes"]
    assert people[1]["gestational_diabetes"] == "yes"


@pytest.mark.parametrize(
    ("preset", "header", "last"),
    [
        ("odk", "SubmissionDate,person-age,person-sex,SubmitterID,KEY", "uuid:1"),
        ("kobo", "start,person/age,person/sex,_submitted_by,_id", "1"),
        ("commcare", "started_time,form.age,form.person.sex,username,form.case.update.age", "50"),
    ],
)
def test_collection_tools(read, preset, header, last):
    people = read(f"{header}\n2026-01-05,50,female,w7,{last}\n", preset=preset)
    assert people == [{"recorded_at": "2026-01-05", "age": "50", "sex": "female", "worker": "w7"}]


@pytest.mark.parametrize("code", bundled_codes())
def test_every_label_of_ours_names_its_own_column(code):
    texts = load_language(code).texts
    for kind, names in (("question", FIELD), ("record", RECORD_COLUMNS)):
        for name in (name for name in names if f"{kind}.{name}" in texts):
            meaning, own = header_meaning(texts[f"{kind}.{name}"]), own_meaning(name)
            assert meaning and meaning.quantity == own.quantity and own.unit in ("", meaning.unit), name


@pytest.fixture(scope="module")
def form(save, screener):
    path = save(xlsform(screener.model, load_languages()), "form.xlsx")
    with open_table(path, Hints(sheet="survey")) as table:
        return [dict(zip(table.header, row, strict=True)) for row in table.rows()]


def export_of(form, visits, code, joiner):
    """As ODK Central exports the form, or with `code` as KoboToolbox does: labels for both names and values."""
    columns, group = {}, ""
    for row in form:
        label = next((text for column, text in row.items() if column.startswith("label") and f"({code})" in column), "")
        if row["type"].endswith("_group"):
            group = (label or row["name"]) + joiner if joiner and row["type"] == "begin_group" else ""
        else:
            columns[row["name"]] = group + (label or row["name"]), row["type"].startswith("select_one")
    texts = load_language(code).texts if code else {}
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if code else ",", quoting=csv.QUOTE_ALL if code else csv.QUOTE_MINIMAL)
    writer.writerow(header for header, _ in columns.values())
    for visit in visits:
        cells = [(visit.get(name, ""), is_choice) for name, (_, is_choice) in columns.items()]
        writer.writerow(texts.get(f"choice.{cell}", cell) if is_choice else cell for cell, is_choice in cells)
    return text.getvalue()


@pytest.mark.parametrize(("code", "joiner"), [(None, "-"), *((c, j) for c in bundled_codes() for j in ("", "/"))])
def test_exports_of_our_form_need_no_map(form, read, batch, screener, code, joiner):
    who = {"participant_code": "A1", "consent": "yes", "worker": "w", "village": "v", "household": "007"}
    first = who | {"visit": "screening", "age": "62", "sex": "male", "pregnant": "no", "symptoms": "unknown"}
    first |= {"height_cm": "170", "weight_kg": "104", "waist_cm": "120", "sbp": "134", "dbp": "84", "pulse": "88"}
    first |= {"family_history": "yes", "seen_action": "test", "seen_model": "m"}
    second = who | {"visit": "follow_up", "clinic_outcome": "no_diabetes", "fasting_glucose_mmol": "7.4"}
    text = export_of(form, [first, second | {"calc_number_0": "7.4", "calc_scale": "mmol"}], code, joiner)

    for record, expected in zip(read(text), (first, second), strict=True):
        record = {"visit": "screening"} | record
        assert record.keys() == expected.keys()
        assert {name: record[name] for name in record if name not in FIELD}.items() <= expected.items()
        assert screener.encode([record]).tolist() == screener.encode([expected]).tolist()
    notes = []
    rows = batch(text, notes)
    assert [(row["action"], row["differs_from_seen"]) for row in rows] == [("test", "no"), ("refer", "")]
    assert len("".join(notes)) < 5000


def test_the_example_map(batch):
    text, toml = ((EXAMPLES / f"clinic-book.{suffix}").read_text() for suffix in ("csv", "toml"))
    rows = batch(text + "005;24;2;1,63;120;112/72;X;400\n", toml=toml)
    assert [(row["No."], row["action"], row["problems"]) for row in rows[1::3]] == [
        ("002", "refer", ""),
        ("005", "invalid", "fasting_glucose_mgdl"),
    ]


def test_a_map_adds_to_what_is_recognised(read):
    toml = """
        ignore = ["old sugar"]
        [columns]
        weight_kg = "Wt (lb)"
        date_of_birth = "q0"
        recorded_at = "q9"
        fasting_glucose_mmol = ["g1", "g2"]
        symptoms = { column = ["thirst", "urine"], values = { 1 = true, 2 = false }, missing = 9 }
    """
    text = "q0,q9,sex,Wt (lb),g1,g2,thirst,urine,old sugar\n1970-01-01,2020-06-01,f,200,25,5,1.0,2,7\n"
    assert read(text, toml=toml) == [
        {"recorded_at": "2020-06-01", "age": "50", "sex": "f", "weight_kg": "90.718474"}
        | {"fasting_glucose_mmol": "25", "symptoms": "yes"}
    ]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[columns", "not a TOML file"),
        ("colums = 1", "no setting 'colums'"),
        ('preset = "dhis"', "no preset"),
        ('encoding = "klingon"', "no encoding"),
        ('[columns]\nsex = { column = "g", values = { 1 = "?" } }', "still has a"),
        ('[columns]\nglucose = "g"', "no field 'glucose'"),
        ('[columns]\nsbp = "absent"', "no column 'absent'"),
        ('[columns]\nfasting_glucose_mmol = "FBS (mg/dL)"', "in mgdl"),
        ('[columns]\nweight_kg = { column = "g", unit = "stone" }', "kg, lb"),
        ('[columns]\nsex = { column = "g", values = { 1 = "mail" } }', "'mail' is not a value of sex"),
        ('[columns]\nfasting_glucose_mgdl = "g"', "could each be"),
    ],
)
def test_faults_in_a_map(read, toml, cause):
    with pytest.raises(GlyscreenError, match=cause):
        read("age,sex,g,FBS (mg/dL)\n50,f,1,99\n", toml=toml)


WORDS = st.sampled_from(['"g"', '"age"', '"lb"', '""', "1", "nan", "true", "1970-01-01", "[]", "{}"])
KEYS = st.sampled_from(
    ["column", "unit", "values", "missing", "when", "g", "ignore", "sheet", "dates", "columns", "value"]
)
VALUES = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(lambda d: f"{{{', '.join(f'{k} = {v}' for k, v in d.items())}}}")
    ),
    max_leaves=5,
)
TARGETS = st.sampled_from(["sex", "sbp", "weight_kg", "hba1c_pct", "village", "visit", "date_of_birth"])


@settings(max_examples=400)
@given(
    st.builds("{} = {}".format, KEYS, VALUES)
    | st.builds("columns.{} = {}".format, TARGETS, VALUES)
    | st.builds('columns.{} = {{ column = ["g", "h"], {} = {} }}'.format, TARGETS, KEYS, VALUES)
)
def test_any_map_is_followed_or_refused(read, toml):
    with contextlib.suppress(GlyscreenError):
        assert len(read("age,sex,g,h\n50,f,1,x\n", toml=toml)) == 1


def test_a_draft_is_a_map_to_finish(cli, tmp_path):
    (tmp_path / "in.csv").write_text('Age,Sex,"q""3\n"\n50,1,7\n60,2,8\n')
    cli("batch", "in.csv", "--draft-map", "-o", "map.toml")
    cli("batch", "in.csv", "--draft-map", "-o", "map.toml", status=2)
    draft = (tmp_path / "map.toml").read_text()
    assert tomllib.loads(draft) == {"columns": {}}
    finished = (
        draft.replace("# ignore", "ignore")
        .replace("# sex =", "sex =")
        .replace('"?"', '"male"', 1)
        .replace('"?"', '"female"')
    )
    (tmp_path / "map.toml").write_text(finished)
    assert "2 row(s)" in cli("batch", "in.csv", "--map", "map.toml").stderr
