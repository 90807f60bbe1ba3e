"""Write a form's rows as the sheets of an .xlsx file."""

import hashlib
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count

import xlsxwriter

from glyscreen.errors import GlyscreenError
from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen.model.file import compact_json
from glyscreen_export.xlsform.results import version
from glyscreen_export.xlsform.rows import PREFIX, Row, Text, say
from glyscreen_export.xlsform.xpath import FALSE, TRUE, ref

FORM_ID = "glyscreen"
CELL_CHARACTERS = 32767  # Excel's limit
Cells = dict[str, str]


def workbook(rows: Sequence[Row], model: Model, languages: Sequence[Language]) -> bytes:
    sheets = {"survey": list(_survey(rows, languages)), "choices": list(_choices(rows, languages))}
    # A server takes a changed form only under a new version, and new wording changes it as much as a new model.
    digest = hashlib.sha256(compact_json(sheets)).hexdigest()[:6]
    sheets["settings"] = [
        {
            "form_title": languages[0]("form.title"),
            "form_id": FORM_ID,
            "version": f"{version(model)}-{digest}",
            "default_language": _heading(languages[0]),
            "instance_name": f"concat({ref('participant_code')}, ' ', {ref('seen_action')})",
            "style": "pages",
        }
    ]
    sheets["model"] = [{"model": model.version, **{name: f"{value:.7g}" for name, value in model.settings.items()}}]
    return _xlsx(sheets)


def _heading(language: Language) -> str:
    """Such as `Kiswahili (sw)`. Colons and brackets have a meaning in a column's heading."""
    return f"{' '.join(re.sub(r'[:(){}$]', ' ', language.name).split())} ({language.code})"


def _translated(texts: Mapping[str, Text | None], languages: Sequence[Language]) -> Cells:
    return {
        f"{column}::{_heading(language)}": text(language) if text else ""
        for column, text in texts.items()
        for language in languages
    }


def _list_name(row: Row) -> str:
    return "_".join(row.choices)


def _survey(rows: Sequence[Row], languages: Sequence[Language]) -> Iterator[Cells]:
    notes = count(1)
    for row in rows:
        name = f"{PREFIX}note_{next(notes)}" if row.type == "note" else row.name
        refusal = row.label if row.type == "note" else say("check.required")
        texts = {
            "label": row.label,
            "hint": row.hint,
            "constraint_message": row.constraint_message,
            "required_message": None if row.required == FALSE else refusal,
        }
        yield {
            "type": f"{row.type} {_list_name(row)}".strip(),
            "name": name,
            **_translated(texts, languages),
            "relevant": "" if row.relevant == TRUE else row.relevant,
            "required": {TRUE: "yes", FALSE: ""}.get(row.required, row.required),
            "constraint": row.constraint,
            "calculation": row.calculation,
            "default": row.default,
            "appearance": row.appearance,
        }


def _choices(rows: Sequence[Row], languages: Sequence[Language]) -> Iterator[Cells]:
    for list_name, choices in {_list_name(row): row.choices for row in rows}.items():
        for value, label in choices.items():
            yield {"list_name": list_name, "name": value, **_translated({"label": label}, languages)}


def _xlsx(sheets: Mapping[str, Sequence[Cells]]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same form is the same file
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(rows[0]) - 1, 28)
            for column, heading in enumerate(rows[0]):
                sheet.write_string(0, column, heading, bold)
                for line, row in enumerate(rows, 1):
                    if len(row[heading]) > CELL_CHARACTERS:
                        raise GlyscreenError(
                            f"the {heading} of {row.get('name', name)} is too long for a spreadsheet cell "
                            f"({CELL_CHARACTERS} characters). Use shorter wording or a smaller network."
                        )
                    if row[heading]:
                        sheet.write_string(line, column, row[heading])  # never as a formula, link or number
    return file.getvalue()
