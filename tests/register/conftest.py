import csv
import itertools

import pytest

from glyscreen import Screener
from glyscreen.columns.options import ReadOptions
from glyscreen.register.importing import rows_of
from glyscreen.register.people import assess
from glyscreen.register.sources import VisitFile
from glyscreen.register.store import open_register


@pytest.fixture(scope="session")
def screener():
    return Screener()


@pytest.fixture
def table(tmp_path):
    """Write rows, given as mappings, to a new CSV file."""
    numbers = itertools.count()

    def write(*rows):
        path = tmp_path / f"table{next(numbers)}.csv"
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write


class Device:
    def __init__(self, path, screener):
        self.path, self.screener = path, screener

    def open(self):
        return open_register(self.path, create=True)

    def take(self, file):
        with self.open() as register:
            return register.add(list(rows_of(VisitFile(file, ReadOptions()), self.screener)))

    def merge(self, device):
        with self.open() as register, device.open() as other:
            return register.merge(other)

    def visits(self):
        with self.open() as register:
            return list(register.people())

    def people(self):
        return list(assess(self.visits(), self.screener))


@pytest.fixture
def device(tmp_path, screener):
    """Make a new, empty register."""
    numbers = itertools.count()
    return lambda: Device(tmp_path / f"register{next(numbers)}.sqlite", screener)
