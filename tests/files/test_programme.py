"""What a programme's file tells the reader."""

import pytest

from glyscreen.columns.reading import read_records
from glyscreen.errors import GlyscreenError
from glyscreen.programme import load_programme
from glyscreen.register.importing import Import
from glyscreen.register.store import open_register
from glyscreen.statistics.survey import read_people

PROGRAMME = """
glucose_unit = "mmol"
questions.insured.label = { en = "Do you have insurance?", fr = "Êtes-vous assuré ?" }
questions.sugar.kind = "number"
"""


@pytest.fixture(scope="module")
def programme(save):
    return load_programme(save(PROGRAMME, "programme.toml"))


@pytest.mark.parametrize("header", ["insured", "Insured", "more-extra_insured", "Êtes-vous assuré ?"])
def test_its_questions_are_kept_and_its_contacts_are_not(save, options, screener, programme, tmp_path, header):
    text = f"age,sex,{header},sugar,contact_name,contact_phone\n50,f,Oui,3,Awa,555\n60,m,Awa,,Ali,556\n"
    given, file, path = options(programme=programme), save(text), tmp_path / "own.sqlite"
    records, notes, _ = read_records(file, given)
    assert "Not kept, since insured has no such answer: 'Awa'." in notes
    with open_register(path, create=True) as register:
        register.take(Import(records, register, screener, "in").rows(), is_import=True)
        assert not any(text in row.cells for row in register.rows() for text in ("Awa", "Ali", ",555", ",556"))
    for source, name in ((file, "insured"), (file, "extra_insured"), (path, "Insured"), (path, "extra_insured")):
        assert sorted(read_people(source, given, keep=[name]).column(name)) == ["", "yes"]
    with pytest.raises(GlyscreenError, match="no column insurd"):
        read_people(path, given, keep=["insurd"])
    with pytest.raises(GlyscreenError, match="no name or phone"):
        read_records(file, given, id_column="contact_phone")


def test_its_unit_gives_way_to_a_map_and_to_the_cells(read, programme):
    given = {"programme": programme, "glucose_unit": programme.glucose_unit}
    assert "fasting_glucose_mmol" in read("age,sex,fbs\n50,f,5\n", **given)[0]
    assert "fasting_glucose_mgdl" in read("age,sex,fbs\n50,f,90\n", toml='glucose_unit = "mgdl"', **given)[0]
    assert "fasting_glucose_mgdl" in read("age,sex,fbs\n50,f,90 mg/dL\n", **given)[0]
