import csv

import pytest

from glyscreen import Screener
from glyscreen.batch import screen_file
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.plan import BORN, SERIAL, TOLD
from glyscreen.columns.reading import read_records
from glyscreen.history.ids import TIME_AS_TYPED


@pytest.fixture(scope="session")
def screener():
    return Screener()


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def write(content, name="in.csv"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


@pytest.fixture(scope="session")
def options(save):
    return lambda toml=None, **given: ReadOptions(map_file=toml and save(toml, "map.toml"), **given)


@pytest.fixture(scope="session")
def read(save, options):
    """A file's rows, each without its blanks."""

    def people(content, **given):
        records, *_ = read_records(save(content), options(**given))
        return [
            {name: text for name, text in record.items() if (name, text) != ("visit", "screening")}
            for record in records.dicts(
                name for name in records.names if name not in ("source_id", TIME_AS_TYPED, SERIAL, BORN, TOLD)
            )
        ]

    return people


@pytest.fixture(scope="session")
def batch(save, options, screener):
    def rows(content, notes=None, **given):
        source = save(content)
        output = source.with_name("out.csv")
        screen_file(source, output, screener, options(**given), ([] if notes is None else notes).append)
        with open(output, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return rows
