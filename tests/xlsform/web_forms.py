"""Run an exported form in the engine of ODK Web Forms, which ODK Central uses for previews, links and edits."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest


class WebForm:
    def __init__(self, page):
        self._page = page

    def call(self, name, *arguments):
        return self._page.evaluate(f"given => webForms.{name}(...given)", list(arguments))

    def work_through(self, answers, sent=None):
        """With `sent`, as an edit of that submission. `times` then has each answer's milliseconds."""
        self.call("open", sent)
        self.times = self.call("answer", {name: str(value) for name, value in answers.items()})
        nodes = ElementTree.fromstring(self.call("submission")).iter()
        return {node.tag.rpartition("}")[2]: node.text for node in nodes if node.text}


@contextmanager
def open_web_forms(node_modules, zone="UTC"):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    files = {"engine.js": node_modules / "@getodk/xforms-engine/dist/index.js"}
    files["web_forms.js"] = Path(__file__).with_suffix(".js")

    def serve(route):
        file = files.get(route.request.url.rpartition("/")[2])
        route.fulfill(path=file) if file else route.fulfill(body="<!doctype html>", content_type="text/html")

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(timezone_id=zone)
        page.route("**/*", serve)  # nothing leaves the browser
        page.goto("https://forms.invalid/")
        page.evaluate("async () => { await import('./web_forms.js') }")
        yield WebForm(page)
