import shutil
import tempfile
from functools import cache
from pathlib import Path

import pytest

from glyscreen.languages import load_languages
from glyscreen.model import load_model
from glyscreen.programme import load_programme
from glyscreen_export.web import site
from web.phone import PHONE, Phone, hosting


@pytest.fixture(scope="module")
def chromium_path():
    return shutil.which("chromium") or pytest.skip("chromium is not on PATH")


@pytest.fixture(scope="module")
def engine(chromium_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="module")
def browser(engine, chromium_path):
    with engine.launch(executable_path=chromium_path) as browser:
        yield browser


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE, timezone_id="Asia/Kolkata") as context:
        yield context


@cache
def _site(languages, programme, **settings):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "programme.toml").write_text(programme, encoding="utf-8")
        return site(load_model().with_settings(**settings), load_languages(languages), load_programme(Path(folder)))


@pytest.fixture
def publish(tmp_path):
    """Export the app with this programme's text and these settings to one address, over whatever was there."""
    with hosting(tmp_path) as address:

        def export(*languages, programme="", **settings):
            (tmp_path / "app").mkdir(exist_ok=True)
            for name, content in _site(languages, programme, **settings).items():
                (tmp_path / "app" / name).write_bytes(content)
            return f"{address}app/"

        yield export


@pytest.fixture
def open_tab(context):
    tabs = []

    def open_at(address):
        tabs.append(Phone(context, address))
        return tabs[-1]

    yield open_at
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def phone(open_tab, publish):
    return open_tab(publish()).set_up()


@pytest.fixture
def other_phone(browser, publish):
    with browser.new_context(**PHONE, timezone_id="Asia/Kolkata") as context:
        other = Phone(context, publish()).set_up()
        yield other
    assert other.faults == []
