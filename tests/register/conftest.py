import csv
import itertools

import pytest

from glyscreen import Screener
from register.devices import Device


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


@pytest.fixture
def device(tmp_path, screener):
    """Make a new, empty register."""
    numbers = itertools.count()
    return lambda: Device(tmp_path / f"register{next(numbers)}.sqlite", screener)
