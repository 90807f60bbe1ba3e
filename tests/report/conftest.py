import pytest

from glyscreen import Screener
from glyscreen.columns.options import ReadOptions
from glyscreen.languages import load_language
from glyscreen.register.listing import DueList
from glyscreen.register.sources import people_in
from glyscreen.report.cohort import Screened
from glyscreen.report.period import Period
from report.simulated import population, write


@pytest.fixture(scope="session")
def people():
    return population(3000)


@pytest.fixture
def cohort_of(tmp_path):
    def read(rows, *keep, for_clinic=None, since=None, until=None):
        path = write(tmp_path / "survey.csv", rows) if isinstance(rows, list) else rows
        pages, for_clinic = people_in(path, ReadOptions(), [], keep), for_clinic or DueList(load_language())
        return Screened(pages, Screener(), for_clinic, keep, Period.typed(since, until))

    return read
