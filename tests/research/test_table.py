import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Column
from glyscreen_training.research.audit import audit
from glyscreen_training.research.columns import classes_of, missing_codes
from glyscreen_training.research.table import read_labelled_table

ROWS = 400
LABEL = np.arange(ROWS) % 3 == 0


def noise(seed, mean=0, spread=1):
    return np.random.default_rng(seed).normal(mean, spread, ROWS).round(3)


@pytest.fixture
def table_of(tmp_path):
    def read(columns, repeat=1):
        columns = {"x": noise(0), "ill": LABEL * 1} | columns
        with open(tmp_path / "table.csv", "w", newline="") as file:
            csv.writer(file).writerows([list(columns), *list(zip(*columns.values(), strict=True)) * repeat])
        return read_labelled_table(tmp_path / "table.csv", "ILL")

    return read


def test_numbers_categories_and_unknowns_are_read_as_typed(table_of):
    table = table_of(
        {
            "change": ["-1", "-2", "1,5", "n/a"] * 100,
            "pain": ["none", "Mild", " mild", "severe", ""] * 80,
            "smokes": ["yes", "No"] * 200,
            "sex": ["F", "female", "M", "homme"] * 100,
        }
    )
    np.testing.assert_equal(table.features.change[:4].tolist(), [-1, -2, 1.5, np.nan])
    assert table.features.pain[:5].cat.codes.tolist() == [1, 0, 0, 2, -1]
    assert table.features.smokes[:2].tolist() == [1, 0]
    assert table.features.sex[:4].tolist() == ["female", "female", "male", "male"]


def test_identifiers_are_left_out_and_named(table_of):
    junk = {"PatientID": noise(1), "n": np.arange(ROWS), "name": [f"p{n}" for n in range(ROWS)], "site": ["a"] * ROWS}
    table = table_of(junk | {"uric_acid": noise(2), "mass index": noise(3)})
    assert list(table.features) == ["x", "uric_acid", "mass index"]
    assert all(any(repr(name) in finding.text for finding in audit(table)) for name in junk)


def test_a_stray_word_among_numbers_is_unknown_and_reported(table_of):
    table = table_of({"weight": ["haemolysed", *noise(1, 70, 9)[1:]]})
    assert table.features.weight.isna().sum() == 1
    assert "haemolysed" in table.notes[0]


def test_a_comma_that_may_mark_thousands_is_refused(table_of):
    with pytest.raises(GlyscreenError, match="thousands or decimals"):
        table_of({"steps": ["1,234", "987", "12,500", "40"] * 100})


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([0, 0, *range(60, 200)], (0,)),
        ([0, 0, *range(18)], ()),
        ([0, *range(10, 200, 5)], ()),
        ([0, 0, 1, 1], ()),
        ([*range(-20, 20)], ()),
        ([999, *range(40, 120)], (999,)),
        ([99, *range(18, 90)], ()),
        ([1, 2, 77, 99], (77, 99)),
    ],
)
def test_only_codes_that_stand_apart_are_missing(values, codes):
    assert missing_codes(np.array(values, float)) == codes


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["1", "1.0", "0"], ("0", "1")),
        (["Yes", "yes", "no", ""], ("no", "Yes")),
        (["positive", "positive", "negative"], ("negative", "positive")),
        (["diabetic", "healthy", "healthy"], ("healthy", "diabetic")),
        (["1", "2", "2"], ("2", "1")),
        (["1", "1", "-1"], ("-1", "1")),
        (["sick", "sick", "well"], ("well", "sick")),
        (["diabetic", "diabetic", "non-diabetic"], ("non-diabetic", "diabetic")),
        (["N", "F", "V"], ("F", "N", "V")),
        (["10", "2", "1"], ("1", "2", "10")),
    ],
)
def test_the_case_is_the_second_of_two_classes(cells, classes):
    assert classes_of("y", Column.of(cells))[0] == classes


@given(st.lists(st.sampled_from(["a", "A ", "b", "1", "yes", "2.0", "", "NA"]), max_size=12))
def test_a_label_never_depends_on_the_order_of_rows(cells):
    cells = ["a", "b", "c", *cells]
    forwards, backwards = (classes_of("y", Column.of(each))[1] for each in (cells, cells[::-1]))
    assert forwards.tolist() == backwards.tolist()[::-1]
    assert (forwards < 0).tolist() == [cell in ("", "NA") for cell in cells]


def test_copies_share_a_group_even_with_unknowns_and_new_ids(table_of):
    table = table_of({"z": ["", *noise(1)[1:]], "id": np.arange(ROWS)}, repeat=2)
    assert table.groups[:ROWS].tolist() == table.groups[ROWS:].tolist() == list(range(ROWS))
    assert "400 of 800 rows repeat" in next(each.text for each in audit(table) if each.kind == "duplicates")


def test_equal_rows_of_a_coarse_table_are_different_people(table_of):
    assert len(set(table_of({"x": ["yes", "no"] * 200}).groups)) == ROWS


def test_a_leak_is_found_in_values_or_in_gaps(table_of):
    leaks = {"dose": noise(1) + 9 * LABEL, "clinic": np.where(LABEL, noise(2).astype(str), "")}
    findings = audit(table_of(leaks | {"fair": noise(3) + LABEL}))
    assert [(each.kind, each.column) for each in findings] == [("giveaway", "dose"), ("giveaway", "clinic")]


def test_few_cases_are_reported_and_too_few_refused(table_of):
    assert [each.kind for each in audit(table_of({"ill": (np.arange(ROWS) < 30) * 1}))] == ["few_cases"]
    with pytest.raises(GlyscreenError, match="only 2 distinct"):
        audit(table_of({"ill": (np.arange(ROWS) < 2) * 1}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no column 'y'"),
        ("a,y\n", "no rows"),
        ("a,a,y\n1,2,3\n", "more than one column"),
        ("a,y\n1,1\n2,1\n", "1 different value"),
        ("id,y\n1,1\n2,0\n", "no column to predict"),
        ("6,148,y\n1,85,n\n8,183,y\n", "start with data"),
        ("0;0;33,6;y\n1;0;26,6;n\n8;0;23,3;y\n", "start with data"),
    ],
)
def test_an_unusable_table_names_its_fault(tmp_path, text, cause):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(GlyscreenError, match=cause):
        read_labelled_table(tmp_path / "bad.csv", "y")


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,2"])
def test_numbers_may_name_columns(tmp_path, header):
    (tmp_path / "table.csv").write_text(f"{header}\n0,1,a\n5,3,b\n")
    assert len(read_labelled_table(tmp_path / "table.csv", "2").labels) == 2


def test_pima_has_five_columns_in_which_zero_is_missing(shared_data):
    table = read_labelled_table(shared_data / "pima.csv", "outcome")
    assert table.missing_codes == dict.fromkeys(("glucose", "blood_pressure", "skin_thickness", "insulin", "bmi"), (0,))


def test_those_who_refused_are_not_learnt_from(table_of):
    table = table_of({"Consent": ["yes", "Hapana", "", "agreed"] * (ROWS // 4)})
    assert (len(table.labels), list(table.features)) == (ROWS * 3 // 4, ["x"])
