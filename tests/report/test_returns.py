import csv
import json
from collections import Counter

import pytest

from glyscreen.errors import GlyscreenError
from glyscreen.programme import load_programme
from glyscreen.report.counts import count_rows
from glyscreen.report.dhis2 import Return, check_return
from glyscreen.report.indicators import INDICATORS
from glyscreen.report.period import Period
from report.simulated import programme, write

ADULT = {"visit": "screening", "age": 50, "sex": "female", "village": "Ferry", "consent": "yes"}
VISITS = [
    ("a", "2025-01-31T23:30:00+03:00", ADULT | {"random_glucose_mmol": 9}),
    ("a", "2025-02-01T07:00:00+03:00", {"fasting_glucose_mmol": 8}),
    ("a", "2025-04-02", {"clinic_outcome": "diabetes"}),
    ("b", "2025-01-10", ADULT | {"sex": "male", "village": "Hilltop", "fasting_glucose_mmol": 4.5}),
    ("b", "2025-02-10", ADULT | {"sex": "male", "village": "Hilltop"}),
    ("b", "2026-06-10", ADULT | {"sex": "male", "age": 51, "fasting_glucose_mmol": 9}),
    ("c", "", ADULT),
]
ROWS = [
    {"participant_code": code, "recorded_at": day, "visit": "follow_up", "random_glucose_mmol": ""} | cells
    for code, day, cells in VISITS
]
MAP = """
[villages]
Ferry = { dhis2 = "UnitFerry01" }
Hilltop = { dhis2 = "UnitHill001" }
Market = { dhis2 = "UnitHill001" }
[dhis2]
data_set = "DataSet0001"
[dhis2.values]
tested = "Tested00001"
screened = [
    { element = "Screened001", combo = "Women000001", sex = "female", ages = [18, 50] },
    { element = "Screened001", combo = "Men00000001", sex = "male" },
]
"""


def counted(cohort, indicator, *by):
    return {
        (period, group): int(n) for period, group, name, n in count_rows(cohort, by) if name == indicator and int(n)
    }


@pytest.fixture
def programme_of(tmp_path):
    def load(text):
        (tmp_path / "programme.toml").write_text(text)
        return load_programme(tmp_path)

    return load


def totals(text):
    values = json.loads(text)["dataValues"]
    keys = [(it.get("categoryOptionCombo", it["dataElement"]), it["orgUnit"], it["period"]) for it in values]
    assert len(set(keys)) == len(keys)
    return {key: int(value["value"]) for key, value in zip(keys, values, strict=True)}


@pytest.mark.parametrize(
    ("indicator", "expected"),
    [
        ("screened", {"2025-01": 2, "2026-06": 1, "undated": 1}),
        ("tested", {"2025-01": 2, "2026-06": 1}),
        ("strips_used", {"2025-01": 2, "2025-02": 1, "2026-06": 1}),
        ("diabetes_range", {"2025-02": 1, "2026-06": 1}),
        ("diabetes_confirmed", {"2025-04": 1}),
    ],
)
def test_each_thing_counts_once_a_round_in_the_month_of_its_visit(cohort_of, indicator, expected):
    assert counted(cohort_of(ROWS), indicator, "month") == {(month, "all"): n for month, n in expected.items()}


def test_a_finding_with_no_date_is_counted_in_no_month(cohort_of):
    cohort = cohort_of([ROWS[0] | {"random_glucose_mmol": 12}, ROWS[2] | {"recorded_at": ""}])
    assert counted(cohort, "diabetes_confirmed", "month") == {("undated", "all"): 1}
    assert counted(cohort, "diabetes_range", "month") == {("2025-01", "all"): 1}


def test_a_visit_counts_in_the_village_of_its_round(cohort_of):
    tested = {("all", "all"): 3, ("all", "village=Ferry"): 2, ("all", "village=Hilltop"): 1}
    assert counted(cohort_of(ROWS), "tested", "village") == tested


def test_a_period_counts_its_own_visits_and_the_page_follows_its_round(cohort_of):
    january = cohort_of(ROWS, since="2025-01", until="2025-01")
    assert counted(january, "screened") == {("2025-01-01/2025-01-31", "all"): 2}
    assert not counted(january, "diabetes_range")
    assert (len(january), january["diabetes_range"].sum(), january.found.diabetes_range.sum()) == (2, 1, 1)
    assert january.undated_visits == 1
    assert len(cohort_of(ROWS, since="2025-02", until="2025-12")) == 0


def test_months_add_up_to_the_page(cohort_of, people):
    cohort = cohort_of(programme(people, 0.1))
    sums = Counter()
    for _, _, name, value in count_rows(cohort, ["month"]):
        sums[name] += int(value)
    assert sums == {name: cohort[name].sum() for name in INDICATORS}
    assert sums["tested"] == cohort.found.tested.sum()


def test_dhis2_has_every_unit_and_month_with_zeros(cohort_of, programme_of):
    sent = totals(Return(cohort_of(ROWS, since="2025-01", until="2025-03"), programme_of(MAP)).json())
    assert len(sent) == 3 * 2 * 3
    assert {key: value for key, value in sent.items() if value} == {
        ("Tested00001", "UnitFerry01", "202501"): 1,
        ("Tested00001", "UnitHill001", "202501"): 1,
        ("Women000001", "UnitFerry01", "202501"): 1,
        ("Men00000001", "UnitHill001", "202501"): 1,
    }


def test_nothing_is_left_out_of_dhis2_unseen(cohort_of, programme_of):
    cohort = cohort_of([ROWS[0], ADULT | {"recorded_at": "2025-01-05", "village": "Feri", "age": 51}])
    with pytest.raises(GlyscreenError, match=r"no organisation unit: Feri \(1\)"):
        Return(cohort, programme_of(MAP))
    found = Return(cohort, programme_of(MAP.replace("[dhis2]", '[dhis2]\nother_villages = "UnitOther01"')))
    assert "UnitOther01" in found.units
    assert "1 of screened" in next(found.notes())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tested =", "tests =", "is no indicator"),
        ("Tested00001", "Tested", "11 letters"),
        ("UnitFerry01", "Ferry", "11 letters"),
        ("Men00000001", "Women000001", "comes twice"),
        ('"male"', '"men"', '"female" or "male"'),
        ("[18, 50]", '"18-50"', "must be a list"),
        ("[18, 50]", "[50, 18]", "first and the last"),
        ("combo =", "combination =", "is no entry"),
    ],
)
def test_mistakes_in_the_map_are_named(programme_of, old, new, cause):
    with pytest.raises(GlyscreenError, match=cause):
        check_return(programme_of(MAP.replace(old, new)), Period())


def test_part_of_a_month_cannot_replace_its_total(programme_of):
    with pytest.raises(GlyscreenError, match="whole months"):
        check_return(programme_of(MAP), Period.typed("2025-01-02", None))


def test_sending_again_after_a_withdrawal_puts_the_month_back_to_zero(cli, tmp_path, programme_of):
    programme_of(MAP)
    rows = [
        ADULT | {"participant_code": code, "recorded_at": day}
        for code, day in (("A1", "2025-01-10"), ("B2", "2025-02-10"))
    ]
    cli("register", "import", write(tmp_path / "survey.csv", rows))
    arguments = ("report", "--by", "month", "--dhis2", "return.json", "--counts", "counts.csv")
    cli(*arguments)
    before = totals((tmp_path / "return.json").read_text())
    cli("register", "withdraw", "B2")
    cli(*arguments)
    february = ("Women000001", "UnitFerry01", "202502")
    assert before[february] == 1
    assert totals((tmp_path / "return.json").read_text()) == before | {february: 0}
    counts = list(csv.DictReader((tmp_path / "counts.csv").read_text("utf-8-sig").splitlines()))
    assert {"period": "2025-02", "group": "all", "indicator": "screened", "value": "0"} in counts
    assert all((tmp_path / name).stat().st_mode & 0o077 == 0 for name in ("counts.csv", "return.json"))


def test_a_month_with_no_screening_still_has_its_return_and_every_referral(cli, tmp_path, programme_of):
    programme_of(MAP)
    options = ("--since", "2025-03", "--until", "2025-03", "--dhis2", "return.json", "--counts", "counts.csv")
    told = cli("report", write(tmp_path / "survey.csv", ROWS), *options, "--by", "month", "--by", "sex").stderr
    assert set(totals((tmp_path / "return.json").read_text()).values()) == {0}
    assert "1 more from outside this period" in (tmp_path / "report.html").read_text("utf-8")
    assert "1 to see a clinic" in told and "1 visit(s) have no believable date" in told
