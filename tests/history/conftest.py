import pytest

from glyscreen import Screener


@pytest.fixture(scope="session")
def screener():
    return Screener()
