"""Run the app's own history code under node, with no browser."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from glyscreen.history.clock import date_of
from glyscreen.history.ids import given_id
from glyscreen.languages import load_languages
from glyscreen.model import load_model
from glyscreen_export.javascript.bundle import bundle
from glyscreen_export.web import app_modules

DRIVER = """{imports}
import fs from "node:fs";
import nodeCrypto from "node:crypto";
globalThis.crypto ??= nodeCrypto.webcrypto;
console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf-8")).map({function})));
"""


def in_app(function, items, modules=("fold.js",), model=None):
    """What a JavaScript function gives for each item. It may use any name in these modules or in their imports."""
    node = shutil.which("node") or pytest.skip("node is not on PATH")
    imports = "".join(f'import {{}} from "./{name}";\n' for name in modules)
    driver = DRIVER.format(imports=imports, function=function)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "driver.mjs")
        script.write_text(
            bundle(app_modules(model or load_model(), load_languages()) | {"driver": driver}, "driver"),
            encoding="utf-8",
        )
        done = subprocess.run([node, script], input=json.dumps(items), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def as_stored(records):
    """As the app holds them: with no empty cell, and each once, under its id."""
    tidy = [{name: text for name, text in record.items() if text} for record in records]
    by_id = {record.get("record_id") or given_id(record): record for record in tidy}
    return [record | {"record_id": own} for own, record in by_id.items()]


def needs_in_app(histories, model=None):
    """For each list of one person's records, their needs as (need, due_by or ""), the most pressing first."""
    function = "(records) => foldVisits(records).slice(-1).flatMap(needsAfter)"
    found = in_app(function, [as_stored(records) for records in histories], model=model)
    return [[(need["name"], str(date_of(need["due"]) or "")) for need in needs] for needs in found]
