import csv

import pytest

from glyscreen import Screener
from glyscreen.batch import screen_file
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.reading import read_survey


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
    """A file's people, each without their blanks."""

    def people(content, **given):
        survey = read_survey(save(content), options=options(**given))
        return [{name: text for name, text in record.items() if text} for record in survey.records()]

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
