import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import linprog

from glyscreen.files.block import Column
from glyscreen.report.groups import LEAST_GROUP, Grouping
from glyscreen.report.hiding import LEAST_COUNT, Hiding
from glyscreen.report.page import render
from glyscreen.report.prevalence import DesignColumns


def grouping_of(cells):
    return Grouping.of_text("place", Column.of(cells)).pooled()


def sizes(grouping):
    return dict(zip(grouping.labels, grouping.count().tolist(), strict=True))


def range_for_a_reader(wanted, shown, hidden, cases, most):
    """The least and most cases that `wanted` can have, knowing the `shown` sums and which `hidden` are not zero."""
    limits = {"A_eq": shown, "b_eq": shown @ cases, "A_ub": -hidden, "b_ub": -np.minimum(hidden @ cases, 1)}
    return [side * linprog(side * wanted, bounds=[(0, top) for top in most], **limits).fun for side in (1, -1)]


VILLAGES = st.lists(
    st.tuples(st.integers(1, 30), st.sampled_from([0, 1, 1, 2, 4, 5, 9, 30]), st.integers(0, 2)), min_size=2, max_size=8
)


@given(VILLAGES, st.booleans())
@example([(16, 16, 0), (25, 1, 0), (13, 9, 2), (4, 1, 1), (18, 1, 1)], True)
def test_no_small_count_can_be_read_or_worked_out_even_from_a_table_of_districts(villages, with_districts):
    size, cases, district = np.array(villages).T
    cases, village = np.minimum(cases, size), np.repeat(np.arange(len(size)), size)
    firsts = size.cumsum() - size
    is_case = np.arange(len(village)) - firsts[village] < cases[village]
    groupings = [grouping_of([f"village {n}" for n in village])]
    groupings += [grouping_of([f"district {n}" for n in district[village]])] * with_districts
    hiding = Hiding(groupings)
    column = hiding.hidden({"case": is_case})["case"]
    hide = np.concatenate([hiding.of(grouping, column) for grouping in groupings])
    sums = np.vstack([np.eye(len(each.labels))[each.member[firsts]].T for each in groupings])
    counts, people = sums @ cases, sums @ size
    assert ((counts == 0) | ((counts >= LEAST_COUNT) & (people - counts >= LEAST_COUNT)))[~hide].all()
    assert not any(f"village {n}" in " ".join(groupings[0].labels) for n in np.flatnonzero(size < LEAST_GROUP))
    if min(cases.sum(), (size - cases).sum()) < 2 * len(size):  # then the total itself says too much
        return
    shown = np.vstack([sums[~hide], np.ones(len(size))])
    for cell in np.flatnonzero(hide & (counts > 0) & (counts < LEAST_COUNT) & (people < size.sum())):
        low, high = range_for_a_reader(sums[cell], shown, sums[hide] * (not with_districts), cases, size)
        assert high - low > 0.99


def hidden_of(*columns, size=20):
    member = np.repeat(np.arange(len(columns[0])), size)
    grouping = Grouping("Village", list(map(str, range(len(columns[0])))), member)
    masks = {str(n): np.arange(len(member)) % size < np.array(counts)[member] for n, counts in enumerate(columns)}
    hiding = Hiding([grouping])
    return hiding.of(grouping, hiding.hidden(masks)["0"]).nonzero()[0].tolist()


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([6, 7, 0], []),
        ([1, 0, 9, 6], [0, 3]),
        ([1, 1, 9, 6], [0, 1, 3]),  # two hidden that add up to 2 would be 1 each
        ([2, 0, 0], [0, 1, 2]),
        ([19, 9, 6], [0, 2]),
        ([3, 4, 9], [0, 1]),
    ],
)
def test_what_is_hidden(counts, expected):
    assert hidden_of(counts) == expected


def test_a_count_that_other_columns_pin_down_covers_nothing():
    assert hidden_of([1, 6, 9], [0, 6, 5], [8, 6, 14]) == [0, 1, 2]


def test_spellings_are_one_group_and_a_few_blanks_get_no_row_of_their_own():
    found = grouping_of(["Bouaké"] * 12 + ["bouake ", ""] + ["Daloa"] * 10)
    assert sizes(found) == {"Bouaké": 13, "Daloa + smaller groups": 11}


def test_small_bands_join_their_neighbours_by_name():
    assert sizes(Grouping.of_age(np.repeat([9, 20, 50, 75], [2, 40, 12, 3])).pooled()) == {
        "Under 18 + 18–29": 42,
        "45–59 + 70 and over": 15,
    }


def test_a_few_women_are_not_called_men(cohort_of, people):
    rows = [row | {"sex": "female" if n < 7 else "male"} for n, row in enumerate(people[:200])]
    assert not re.search("Men|Women", render(cohort_of(rows), [], DesignColumns(), "Title"))


def test_a_prevalence_does_not_give_away_a_hidden_count(cohort_of, people):
    cases = {"Ferry": 2, "Hilltop": 8, "Market": 12, "Lakeside": 20}
    rows = [
        row | {"village": name, "diagnosed_diabetes": "no", "fasting_glucose_mmol": 8 if n < count else 5}
        for start, (name, count) in enumerate(cases.items())
        for n, row in enumerate(people[100 * start : 100 * start + 100])
    ]
    page = render(cohort_of(rows), ["village"], DesignColumns(), "Title")
    table = page[page.index("Prevalence of diabetes") : page.index("Prevalence of raised")]
    first_cells = dict(re.findall(r"<bdi>(\w+)</bdi></th><td>100</td><td>([^ <]+)", table))
    assert first_cells == {"Ferry": "–", "Hilltop": "–", "Market": "12.0%", "Lakeside": "20.0%"}


def test_a_period_with_a_few_people_shows_no_results(cohort_of, people):
    page = render(cohort_of(people[:60], since="2026-03-02", until="2026-03-02"), [], DesignColumns(), "Title")
    assert "<b>3</b> screened" in page
    assert "Referred" not in page
