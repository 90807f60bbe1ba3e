import csv
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen import Screener
from glyscreen.columns.options import ReadOptions
from glyscreen.errors import GlyscreenError
from glyscreen.languages import load_language
from glyscreen.register.listing import DueList
from glyscreen.register.sources import people_in
from glyscreen.report import quality, results
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import LEAST_COUNT, LEAST_GROUP, NOT_RECORDED, Grouping
from glyscreen.report.page import render
from glyscreen.report.prevalence import ALL, DIAGNOSED, UNDIAGNOSED, DesignColumns, Prevalence
from report.simulated import population, programme, write

NO_DESIGN = DesignColumns()


@pytest.fixture(scope="module")
def people():
    return population(3000)


@pytest.fixture
def cohort_of(tmp_path):
    def read(rows, *keep, for_clinic=None):
        path = write(tmp_path / "survey.csv", rows) if isinstance(rows, list) else rows
        return Screened(
            people_in(path, ReadOptions(), [], keep), Screener(), for_clinic or DueList(load_language()), keep
        )

    return read


def undiagnosed_share(rows):
    return np.mean([row["diagnosed_diabetes"] == "no" and float(row["fasting_glucose_mmol"]) >= 7 for row in rows])


def test_the_cascade_counts_people_and_the_strips_count_readings(cohort_of):
    at_risk = {"age": 62, "sex": "m", "height_cm": 165, "weight_kg": 95}
    young = {"age": 20, "sex": "f", "height_cm": 165, "weight_kg": 55}
    visits = [
        ("waiting", at_risk),
        ("confirmed", at_risk | {"random_glucose_mmol": 9}),
        ("confirmed", {"fasting_glucose_mmol": 8}),
        ("confirmed", {"clinic_outcome": "diabetes"}),
        ("retest", at_risk | {"random_glucose_mmol": 9}),
        ("audit", young | {"selection_chance": 0.1, "audit_selected": "yes"}),
        ("pressure", young | {"sbp": 190, "dbp": 100}),
        ("unreadable", young | {"fasting_glucose_mmol": "5..1"}),
        ("refused", at_risk | {"consent": "no"}),
        ("never screened", {"clinic_outcome": "other"}),
    ]
    for_clinic, days = DueList(load_language(), needs=["clinic_today", "clinic"]), iter(range(10, 30))
    rows = [{"participant_code": code, "random_glucose_mmol": "", **cells} for code, cells in visits]
    cohort = cohort_of([row | {"recorded_at": f"2026-03-{next(days)}"} for row in rows], for_clinic=for_clinic)
    steps = {step.name: step.people for step in results.cascade(cohort)}
    assert steps == {"Screened": 6, "Flagged": 3, "Tested": 2, "Referred": 2, "Confirmed": 1}
    assert [tile.text for tile in results.strips(cohort)] == ["4 used", "4 still needed"]
    assert [row[0] for row in for_clinic.rows] == ["pressure"]
    assert cohort.unmatched == 1


def test_with_everyone_tested_prevalence_is_the_plain_share(cohort_of, people):
    prevalence = Prevalence(cohort_of(people), NO_DESIGN)
    assert prevalence.refusal is None
    assert prevalence.estimate(UNDIAGNOSED).share == pytest.approx(undiagnosed_share(people))


def test_audit_samples_give_unbiased_estimates_whose_intervals_cover_the_truth(cohort_of, people):
    truth = undiagnosed_share(people)
    estimates = [
        Prevalence(cohort_of(programme(people, 0.15, seed)), NO_DESIGN).estimate(UNDIAGNOSED) for seed in range(12)
    ]
    assert np.mean([estimate.share for estimate in estimates]) == pytest.approx(truth, abs=0.004)
    assert sum(estimate.low < truth < estimate.high for estimate in estimates) >= 11


def test_no_prevalence_where_mostly_the_flagged_were_tested(cohort_of, people):
    page = render(cohort_of(programme(people, 0)), [], NO_DESIGN, "Title")
    assert "Only flagged people were tested" in page
    assert UNDIAGNOSED not in page
    # Household weights know nothing of who was picked for a test.
    weighted = [row | {"design": 2, "selection_chance": ""} for row in programme(people, 0.1)]
    assert "not a fair sample" in Prevalence(cohort_of(weighted, "design"), DesignColumns("design")).refusal


def test_a_missing_cluster_is_refused(cohort_of, people):
    cohort = cohort_of([people[0] | {"village": ""}, *people[1:100]], "village")
    with pytest.raises(GlyscreenError, match="village is empty for 1 "):
        Prevalence(cohort, DesignColumns(clusters="village"))


def test_nhanes_agrees_with_a_survey_library(cohort_of, shared_data):
    columns = DesignColumns("fasting_weight", "stratum", "psu")
    prevalence = Prevalence(cohort_of(shared_data / "nhanes-2017-2020.csv", *columns.names()), columns)
    by_samplics = {
        UNDIAGNOSED: (0.041168, 0.003684, 0.034216, 0.049460),
        DIAGNOSED: (0.120880, 0.008133, 0.105106, 0.138655),
        ALL: (0.162048, 0.009813, 0.142840, 0.183287),
    }
    for measure, expected in by_samplics.items():
        assert prevalence.estimate(measure)[:4] == pytest.approx(expected, abs=1e-6)


def test_each_workers_fault_is_marked_and_nothing_else(cohort_of, people):
    rows = [row | {"height_cm": 1.6} if row["worker"] == "W5" and n % 5 == 0 else row for n, row in enumerate(people)]
    cohort = cohort_of(rows)
    grid = quality.by_worker(cohort.visits, cohort.workers)
    marked = {
        (row.label, name)
        for row in grid.sections[1].rows
        for name, cell in zip(grid.header[1:], row.cells, strict=True)
        if cell.marked
    }
    assert marked == {
        ("W2", "Pressures rounded"),
        ("W3", "Measures missing"),
        ("W4", "Low glucose readings"),
        ("W5", "Implausible visits"),
    }


@given(st.lists(st.tuples(st.integers(1, 25), st.integers(0, 25)), min_size=2, max_size=6))
def test_no_small_group_is_named_and_no_small_count_can_be_read_or_worked_out(groups):
    cells = [f"group {n}" for n, (size, _) in enumerate(groups) for _ in range(size)]
    is_case = np.array([person < cases for size, cases in groups for person in range(size)])
    grouping = Grouping.of_text("", cells).pooled()
    assert not any(
        f"group {n}" in " ".join(grouping.labels) for n, (size, _) in enumerate(groups) if size < LEAST_GROUP
    )
    counts, sizes = grouping.count(is_case), grouping.count()
    hidden = grouping.hidden(counts, sizes)
    assert sizes.sum() == len(cells)
    assert all(
        count == 0 or LEAST_COUNT <= count < size for count, size in zip(counts[~hidden], sizes[~hidden], strict=True)
    )
    assert hidden.sum() != 1 or len(hidden) == 1


def test_spellings_of_a_village_are_one_group_and_a_blank_hides_nothing():
    grouping = Grouping.of_text("", ["Bouaké"] * 12 + ["bouake ", ""] + ["Daloa"] * 10).pooled()
    assert dict(zip(grouping.labels, grouping.count(), strict=True)) == {"Bouaké": 13, "Daloa": 10, NOT_RECORDED: 1}
    assert not grouping.hidden(np.array([6, 5, 1]), grouping.count()).any()


@pytest.mark.parametrize("size", [1, 9, 40])
def test_small_surveys_give_a_page(cohort_of, people, size):
    page = render(cohort_of(people[:size], "village"), ["village"], NO_DESIGN, "Title")
    assert ("Women" in page) == (size > LEAST_GROUP)
    assert not re.search(r"\b(nan|inf|None)\b", page)


def test_the_command_writes_an_anonymous_page_and_a_private_list(cli, tmp_path, people):
    rows = [
        row | {"phone": f"0700{n:06}", "village": "<script>" + row["village"]} for n, row in enumerate(people[:600])
    ]
    rows[7] |= {"fasting_glucose_mmol": "HI"}
    write(tmp_path / "survey.csv", rows)
    cli("report", "survey.csv", "--by", "village", "--by", "phone", "--contact", "phone", "--title", "<b>Spring")
    page, referrals = (tmp_path / "report.html").read_text(encoding="utf-8"), tmp_path / "report-referrals.csv"
    assert "&lt;script&gt;Ferry" in page
    assert "no results by Phone" in page
    assert not re.search(r"<script|<b>Spring|P000\d|0700\d|H\d\d|https?:|src=|href=", page)

    listed = list(csv.DictReader(referrals.read_text(encoding="utf-8-sig").splitlines()))
    actions = [row["action"] for row in listed]
    assert actions == sorted(actions, reverse=True)
    assert ("0700000007", "8", "urgent") in [(row["phone"], row["row"], row["action"]) for row in listed]
    assert referrals.stat().st_mode & 0o077 == 0


def test_a_steps_file_also_gives_whos_figure(cli, tmp_path):
    rows = [f"{30 + n % 40},{1 + n % 2},165,2,{8 if n < 20 else 5},{1 if n < 10 else 2},2" for n in range(100)]
    (tmp_path / "steps.csv").write_text("\n".join(["age,sex,m11,b1,b5,h7a,h8", *rows]))
    cli("report", "steps.csv", "--preset", "steps", "--glucose-unit", "mmol")
    assert re.search(
        r"(?s)as WHO STEPS counts.*All adults.*?20\.0%.*?10\.0%", (tmp_path / "report.html").read_text("utf-8")
    )


def test_the_register_gives_the_same_report_as_its_file(cli, tmp_path, people):
    write(tmp_path / "survey.csv", programme(people[:600], 0.3))
    cli("register", "import", "survey.csv")
    cli("report", "--by", "village", "-o", "own.html")
    cli("report", "survey.csv", "--by", "village", "-o", "file.html")
    assert (tmp_path / "own.html").read_bytes() == (tmp_path / "file.html").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--by", "Participant code"), "would identify"),
        (("--by", "district"), "no column district"),
        (("--referrals", "survey.csv"), "survey.csv is"),
        (("-o", "report.pdf"), "must end in .html"),
        (("--weights", "village"), "must be a number"),
    ],
)
def test_mistakes_are_named(cli, tmp_path, people, arguments, cause):
    before = write(tmp_path / "survey.csv", people[:50]).read_bytes()
    assert cause in cli("report", "survey.csv", *arguments, status=2).stderr
    assert (tmp_path / "survey.csv").read_bytes() == before
