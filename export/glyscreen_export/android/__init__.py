"""The model file for a stock LiteRT interpreter, with what an Android developer needs beside it."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import write_file
from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen.model.file import compact_json
from glyscreen_export.binding import Binding
from glyscreen_export.probes import RISK_TOLERANCE
from glyscreen_export.vectors import vectors_file

MODEL_FILE = "glyscreen.tflite"
SIGNATURE = "Written by `glyscreen export tflite`"


def export_tflite(model: Model, languages: Sequence[Language], path: Path) -> Path:
    """Fill the folder `path`. If it ends in .tflite, that is the model, and the folder takes the rest of its name."""
    binding = Binding(model, languages)
    folder, model_file = (path.with_suffix(""), path) if path.suffix.lower() == ".tflite" else (path, path / MODEL_FILE)
    values = {"signature": SIGNATURE, "model_file": model_file.name}
    pages = {
        folder / f"{page}.md": binding.render(
            f"android/{page}.md.jinja", _code_span, tolerance=RISK_TOLERANCE, **values
        )
        for page in ("interface", "kotlin")
    }
    for qualifier, language in [("", languages[0]), *((_qualifier(language), language) for language in languages)]:
        strings = binding.render("android/strings.xml.jinja", _resource, language=language, **values)
        pages[folder / "res" / f"values{qualifier}" / "strings.xml"] = strings
    # An app has a strings.xml of its own, and its source folder is a natural place to export to.
    for page in pages:
        if page.is_file() and SIGNATURE.encode() not in page.read_bytes():
            raise GlyscreenError(f"{page} is not glyscreen's, and would be replaced. Export to a new folder.")
    write_file(folder / "vectors.json.gz", vectors_file(model))
    write_file(model_file, model.to_bytes())
    for page, text in pages.items():
        write_file(page, text)
    return folder


def _qualifier(language: Language) -> str:
    return f"-{language.code.lower()}" if len(language.code) == 2 else f"-b+{language.code.replace('-', '+')}"


def _resource(text: str) -> str:
    """Inside quotes, Android keeps spaces and apostrophes, and gives no meaning to a leading @ or ?."""
    text = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + escape(re.sub("[\0-\x1f\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text)) + '"'


def _code_span(text: str) -> str:
    return "`" + compact_json(text).decode()[1:-1].replace("`", "'") + "`"
