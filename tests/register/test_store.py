"""Importing, merging and forgetting, and the file's format."""

import itertools
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glyscreen import Screener
from glyscreen.errors import GlyscreenError
from glyscreen.history.codes import read_code
from glyscreen.register import read_people
from glyscreen.register.due import need
from glyscreen.register.store import open_register
from glyscreen.register.visits import as_row, visit_id

WOMAN, MAN = {"age": "52", "sex": "female"}, {"age": "61", "sex": "male"}
MEASURED = WOMAN | {"height_cm": "158", "weight_kg": "81.5", "waist_cm": "97", "sbp": "131", "dbp": "84"}
ROWS = st.fixed_dictionaries(
    {
        "participant_code": st.sampled_from(["", "A1", "a1", "B2"]),
        "age": st.sampled_from(["52", "52.0", "30", ""]),
        "sex": st.sampled_from(["f", "Female", "male"]),
        "recorded_at": st.sampled_from(["", "1970-01-01T00:00:05", "2026-03-01T10:00:00+03:00"]),
        "fasting_glucose_mmol": st.sampled_from(["", "5,6", "5.6", "HI", "oops"]),
    }
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(ROWS, min_size=1, max_size=4), min_size=2, max_size=3), st.randoms(), st.booleans())
def test_any_order_of_imports_and_merges_gives_one_register(table, device, files, random, forgets):
    files = [table(*rows) for rows in files]
    devices = [device() for _ in files]
    for each, file in zip(devices, files, strict=True):
        each.take(file)
    importer, merger = device(), device()
    if forgets:
        for each in (importer, devices[-1]):
            with each.open() as register:
                register.forget(["a1"])
    for file in random.sample(files * 2, 2 * len(files)):
        importer.take(file)
    for each in random.sample(devices * 2, 2 * len(files)):
        merger.merge(each)
    assert importer.visits() == merger.visits()
    assert merger.merge(importer)[0].new == 0


def test_people_with_identical_answers_and_no_code_stay_apart(table, device):
    own = device()
    assert own.take(table(WOMAN, WOMAN, MEASURED, MEASURED)).new == 4
    assert own.take(table(MAN, WOMAN)).new == 2
    assert len({read_code(person.code) for person in own.people()} - {None}) == 6


def test_a_file_that_has_grown_or_been_sorted_adds_only_its_new_rows(table, device):
    own = device()
    own.take(table(WOMAN, MAN))
    assert own.take(table(WOMAN, MAN, WOMAN)) == (1, 2, 0)
    rows = [MEASURED | {"pulse": str(pulse)} for pulse in (60, 70, 80)]
    own.take(table(*rows[:2]))
    assert own.take(table(*reversed(rows))) == (1, 2, 0)


def test_a_result_filled_in_later_goes_to_the_same_person(table, device):
    own = device()
    own.take(table(MEASURED | {"id": "007"}))
    own.take(table(MEASURED | {"id": "007", "fasting_glucose_mmol": "9"}))
    (person,) = own.people()
    assert (person.joined["source_id"], need(person).action) == ("007", "refer")


def test_another_model_makes_no_new_visit_and_the_more_serious_result_is_kept(table, device, screener):
    file, lax = table(MEASURED), Screener(screener.model.with_settings(threshold=0.99))
    for order in itertools.permutations([screener, lax]):
        own = device()
        for own.screener in order:
            own.take(file)
        (person,) = own.people()
        assert (person.joined["seen_action"], person.joined["seen_model"]) == ("test", screener.model.version)


def test_nobody_who_refused_is_saved_or_read(table, device):
    answers = {"A": "yes", "B": "Hapana", "C": "later", "D": "", "E": "yes"}
    rows = [WOMAN | {"participant_code": code, "consent": consent} for code, consent in answers.items()]
    file = table(*rows, {"participant_code": "E", "consent": "no"}, MAN | {"consent": "no"})
    own = device()
    own.take(file)
    assert [person.code for person in own.people()] == ["A", "D"]
    assert read_people(file).column("participant_code") == ["A", "D"]


def test_a_file_and_its_register_give_the_same_people(table, device):
    follow_up = {"participant_code": "A", "fasting_glucose_mmol": "7.5"}
    file = table(MEASURED | {"participant_code": "A", "village": "Ferry"}, MAN | {"participant_code": "B"}, follow_up)
    own = device()
    own.take(file)
    surveys = [read_people(source, keep=["village"]) for source in (file, own.path)]
    people = [sorted(zip(survey.answers.tolist(), survey.column("village"), strict=True)) for survey in surveys]
    assert people[0] == people[1]
    assert sorted(surveys[1].column("fasting_glucose_mmol")) == ["", "7.5"]


def test_forgetting_leaves_no_trace_and_outlasts_merges_and_imports(table, device, tmp_path):
    rows = [MEASURED | {"id": f"id-{n:04}", "household": f"house-{n:04}"} for n in range(400)]
    file, here, there, third = table(*rows), device(), device(), device()
    for each in (here, there, third):
        each.take(file)
    gone = here.people()[::9]
    with here.open() as register:
        assert register.forget(person.code for person in gone) == len(gone)

    assert here.take(file) == (0, 400 - len(gone), len(gone))
    here.merge(there)
    assert there.merge(here)[1] == len(gone)
    third.merge(there)
    file.unlink()
    everything = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    for person in gone:
        for trace in (person.code, person.joined["source_id"], person.joined["household"], *person.visits):
            assert trace.encode() not in everything
    assert len(third.people()) == 400 - len(gone)


def test_a_version_1_register_opens_whole_and_its_ids_still_hold(device):
    own = device()
    with closing(sqlite3.connect(own.path)) as database:
        database.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
    people = {person.joined["household"]: person for person in own.people()}
    needs = {household: (due := need(person)) and due.action for household, person in people.items()}
    assert needs == {"1": "test", "2": None, "3": "urgent"}
    assert (people["1"].joined["weight_kg"], people["1"].joined["village"]) == ("81,5", "Mbeya Vijijini é")
    assert all(visit_id(visit) == key for person in people.values() for key, visit in person.visits.items())
    with own.open() as register:
        assert register.is_forgotten("erased-1")


@pytest.mark.parametrize(
    ("change", "cause"), [("PRAGMA user_version = 2", "newer format"), ("PRAGMA application_id = 0", "another program")]
)
def test_a_newer_or_foreign_database_is_refused_untouched(table, device, change, cause):
    own = device()
    own.take(table(WOMAN))
    with closing(sqlite3.connect(own.path)) as database:
        database.execute(change)
    before = own.path.read_bytes()
    with pytest.raises(GlyscreenError, match=cause):
        own.take(table(MAN))
    assert own.path.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: data.replace(b'"age":', b'"age"!')])
def test_a_damaged_register_is_named_and_never_merged(table, device, damage):
    own, other = device(), device()
    own.take(table(WOMAN))
    own.path.write_bytes(damage(own.path.read_bytes()))
    for use in (own.visits, lambda: other.merge(own)):
        with pytest.raises(GlyscreenError, match=f"{own.path.name}.*damaged"):
            use()
    assert other.visits() == []


def test_a_file_that_is_no_database_is_left_alone(table):
    file = table(*[WOMAN] * 200)
    before = file.read_bytes()
    with pytest.raises(GlyscreenError, match="not a glyscreen register"), open_register(file, create=True):
        pass
    assert file.read_bytes() == before


def test_a_large_register_is_read_whole_with_each_persons_visits_together(device):
    own = device()
    with own.open() as register:
        register.add(as_row({"participant_code": str(n // 3), "age": str(n % 3)}) for n in range(4500))
    assert [len(visits) for visits in own.visits()] == [3] * 1500


def test_a_placeholder_code_neither_joins_nor_loses_people(table, device):
    own = device()
    own.take(table(*(WOMAN | {"participant_code": "0", "weight_kg": f"{50 + n / 100}"} for n in range(2000))))
    assert len({person.code for person in own.people()}) == 2000
