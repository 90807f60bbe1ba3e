"""Run an exported form in JavaRosa, the engine of ODK Collect and KoboCollect, which pyxform ships in ODK Validate."""

import io
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.dom import minidom
from xml.etree import ElementTree

import pytest
from pyxform.validators.odk_validate import ODK_VALIDATE_PATH
from pyxform.xls2xform import convert

from glyscreen.history.records import COLUMNS
from glyscreen.languages import load_language
from glyscreen.result import Action
from glyscreen_export.xlsform import xlsform

DRAW = "calc_draw"


class Prompt(NamedTuple):
    page: str
    name: str
    kind: str  # required, optional or note
    label: str
    hint: str


class Decision(NamedTuple):
    """Named as in `glyscreen.Result`. A risk is None where it does not apply."""

    action: str
    risk: float | None
    missed_risk: float | None
    future_risk: float | None
    test_due: bool
    reasons: tuple[str, ...]
    random_risk: float | None = None


def require_java():
    if not (shutil.which("java") and shutil.which("javac")):
        pytest.skip("java and javac are needed to run the form in JavaRosa")


@cache
def _compiled_driver():
    require_java()
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("Driver.java")
    subprocess.run(["javac", "-proc:none", "-cp", ODK_VALIDATE_PATH, "-d", folder.name, source], check=True)
    return folder


def to_xform(model, languages=None, programme=None):
    """The XML that a server makes of the exported form."""
    return convert(io.BytesIO(xlsform(model, languages or [load_language()], programme)), file_type=".xlsx").xform


class Phone:
    """One open form."""

    def __init__(self, process, folder):
        self._process, self._folder = process, folder

    def attach(self, name, text):
        """Open the form again with this file: an entity list, or last-saved.xml."""
        Path(self._folder, name).write_text(text, encoding="utf-8")
        self.send("load")

    def choices(self, name):
        cells = self.send("choices", name).split("\t")
        return dict(zip(cells[::2], cells[1::2], strict=False))

    def send(self, *words):
        self._process.stdin.write("\t".join(map(str, words)) + "\n")
        self._process.stdin.flush()
        reply = self._process.stdout.readline()
        assert reply, f"JavaRosa stopped at {words}"
        return reply.removesuffix("\n")

    def prompts(self):
        cells, width = self.send("prompts").split("\t"), len(Prompt._fields)
        return [Prompt(*cells[start : start + width]) for start in range(0, len(cells), width)]

    def questions(self):
        return [prompt for prompt in self.prompts() if prompt.kind != "note"]

    def notes(self):
        return "\n".join(prompt.label for prompt in self.prompts() if prompt.kind == "note")

    def answer(self, **answers):
        for name, value in answers.items():
            refusal = self.send("answer", name, value)
            assert not refusal, f"{name} = {value}: {refusal}"

    def work_through(self, answers, until=None, otherwise="no"):
        """Start a form and meet each question in turn. The required ones not in `answers` get `otherwise`."""
        self.send("new")
        if "recorded_at" in answers:
            self.send("clock", answers["recorded_at"])
        refusal = self.send("fill", until, otherwise, *chain.from_iterable(answers.items()))
        assert not refusal, refusal
        return self.saved()

    def saved(self):
        """The submission's values by name, without empty ones."""
        nodes = ElementTree.fromstring(self.send("submission")).iter()
        return {node.tag.rpartition("}")[2]: node.text for node in nodes if node.text}

    def record(self):
        """The part of the submission that a history keeps."""
        return {name: text for name, text in self.saved().items() if name in COLUMNS}

    def actions_shown(self):
        headlines = "\n".join(prompt.label for prompt in self.prompts() if prompt.label.startswith("## "))
        return {action for action in Action if load_language()(f"action.{action}") in headlines}

    def can_finish(self):
        return not self.send("validate")


@contextmanager
def open_form(xform, zone="UTC"):
    classes = _compiled_driver().name
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "form.xml").write_text(xform, encoding="utf-8")
        command = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", f"{ODK_VALIDATE_PATH}:{classes}"]
        with subprocess.Popen(
            [*command, f"-Duser.timezone={zone}", "Driver", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            yield Phone(process, folder)


def run_cases(model, answers):
    """A Decision for each row of coded answers ([people, model.inputs], as `Screener.encode` gives them).

    The questions would refuse a bad value and skip an inapplicable one, so the numbers go straight into the nodes
    that the questions feed, and the form is declared finished. Every calculation from there on is the form's own.
    """
    inputs = [*(f"calc_in_{index}" for index in range(len(model.inputs))), "calc_shown"]
    others = [name for name in model.program.networks if name != "risk"]
    outputs = " ".join(["seen_action", "seen_risk", *(f"calc_{name}" for name in others), "seen_test_due seen_reasons"])
    document = minidom.parseString(to_xform(model))
    for bind in document.getElementsByTagName("bind"):
        if bind.getAttribute("nodeset").rpartition("/")[2] in inputs:
            bind.removeAttribute("calculate")

    def decide(phone, row):
        numbers = " ".join(repr(float(value)) for value in (*row, 1)).replace("nan", "NaN").replace("inf", "Infinity")
        action, *risks, test_due, reasons = phone.send("compute", " ".join(inputs), numbers, outputs).split("\t")
        risks = [float(risk) if risk and float(risk) >= 0 else None for risk in risks]
        risks = dict(zip(["risk", *others], risks, strict=True))
        return Decision(action, test_due=test_due == "yes", reasons=tuple(reasons.split()), **risks)

    with open_form(document.toxml()) as phone:
        return [decide(phone, row) for row in answers]
